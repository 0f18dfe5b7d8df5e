"""Notes, prompts and help. They avoid verb forms that have a gender."""

SENTENCES = {
    # The round.
    "Round {round}": "Runda {round}",
    "Nobody is left to fight": "Nie ma już z kim walczyć",
    "All with initiative {score} act at once: wounds wait until the last has acted": (
        "Wszyscy z inicjatywą {score} działają naraz: rany czekają na ostatnią z ich akcji"
    ),
    "Those who tied acted at once, so their effects land together": (
        "Remisujący działali jednocześnie, więc skutki następują razem"
    ),
    "{who} passes": "{who} pasuje",
    "{who} waits": "{who} zwleka",
    "{who} is surprised, and cannot spend Ego this round": (
        "{who} daje się zaskoczyć i w tej rundzie nie wyda Ego"
    ),
    "{who} moves up to {metres} m: −2D on this action, +1 defence this round": (
        "{who} pokonuje do {metres} m: −2D do tej akcji, +1 do obrony w tej rundzie"
    ),
    "{who} moves: −2D on this action, +1 defence this round": (
        "{who} rusza się: −2D do tej akcji, +1 do obrony w tej rundzie"
    ),
    "{who} is in partial cover": "{who} ma częściową osłonę",
    "{who} is in full cover": "{who} ma pełną osłonę",
    "{who} is out of cover": "{who} nie ma osłony",
    # Attack and defence.
    "{who} has defence {defence}": "{who} ma obronę {defence}",
    "{who} hits {target} for {damage} damage": "{who} trafia: {target}, obrażenia {damage}",
    "{who} hits {target} for {damage} Trauma": "{who} trafia: {target}, Trauma {damage}",
    "{who} hits {target} for {damage} Ego": "{who} trafia: {target}, Ego {damage}",
    "{who} fends off {target}": "{who} odpiera atak: {target}",
    "{who} can no longer defend": "{who} nie może się już bronić",
    "{who} holds back": "{who} nie kontratakuje",
    "{who} will be asked how to defend": "{who} wybierze obronę przy każdym ataku",
    "{who} will dodge while actions last": "{who} unika, póki starczy akcji",
    "{who} will parry while actions last": "{who} paruje, póki starczy akcji",
    "{who} has no dice for that on the sheet, and so defends passively": (
        "{who} nie ma na to kości na karcie, więc broni się biernie"
    ),
    "{who} will defend passively": "{who} broni się biernie",
    "{who} is terrified: −2D for this fight": "{who} wpada w przerażenie: −2D do końca walki",
    # Weapons.
    "{who}: {weapon} breaks": "{who}: {weapon} się psuje",
    "{who}: {weapon} jams, and clearing it takes an action": (
        "{who}: {weapon} się zacina, a odblokowanie zajmie akcję"
    ),
    "{who} needs an action to recover {weapon}": (
        "{who} potrzebuje akcji, by opanować broń: {weapon}"
    ),
    "{who} starts to reload {weapon}: it takes one more action": (
        "{who} zaczyna ładować broń ({weapon}): zajmie to jeszcze jedną akcję"
    ),
    "{who} reloads {weapon}": "{who} przeładowuje broń: {weapon}",
    "{who} has {weapon} ready": "{who} ma broń w gotowości: {weapon}",
    "Smooth Running: {who} may attack again with {weapon}": (
        "Płynność: {who} może zaatakować ponownie ({weapon})"
    ),
    "For the GM to apply: {who} has {qualities}": (
        "Do rozstrzygnięcia przez MG: {who} ma {qualities}"
    ),
    # Healing.
    "{who} treats {target} for {points} Flesh": "{who} leczy: {target}, Żywotność {points}",
    "{who} treats {target} for {points} Trauma": "{who} leczy: {target}, Trauma {points}",
    "{who} rests. Days: {days}": "{who} odpoczywa. Dni: {days}",
    "{who} comes round": "{who} odzyskuje przytomność",
    "{who} stays down": "{who} nie odzyskuje przytomności",
    # Tests.
    "{who} wins the opposed roll": "{who} wygrywa test przeciwstawny",
    "{who} loses the opposed roll": "{who} przegrywa test przeciwstawny",
    "The opposed roll is a stalemate": "Test przeciwstawny kończy się remisem",
    "The first pool wins": "Wygrywa pierwsza pula",
    "The second pool wins": "Wygrywa druga pula",
    "{who} gives way": "{who} ustępuje",
    "{who} has +{dice}D of help on the next roll": "{who} ma +{dice}D z pomocy do następnego rzutu",
    "{task}: {successes} of {needs} successes, Triggers {triggers}": (
        "{task}: sukcesy {successes} z {needs}, Triggery {triggers}"
    ),
    "{task} is done: {successes} of {needs} successes, Triggers {triggers}": (
        "{task}: gotowe. Sukcesy {successes} z {needs}, Triggery {triggers}"
    ),
    # Prompts.
    "{target} is about to hit {who}. Spend an action on defence?": (
        "{target} zaraz trafi. Czy {who} poświęca akcję na obronę?"
    ),
    "{who} hits {target}. Give up 2 Triggers for 1D of damage?": (
        "{who} trafia: {target}. Oddać 2 Triggery za 1D obrażeń?"
    ),
    "{who} may strike back at {target}. Counterattack?": (
        "{target} się odsłania. Czy {who} kontratakuje?"
    ),
    "{who} has one chance to come round. Roll mental defence against 2?": (
        "{who} ma jedną szansę się ocknąć. Rzucić na obronę mentalną przeciw 2?"
    ),
    "{target} makes an opposed roll against {who}. Resist?": (
        "{target} wykonuje test przeciwstawny. Czy {who} stawia opór?"
    ),
    # House rules.
    "What F stands for in a damage formula.": "Co oznacza F we wzorze na obrażenia.",
    "How fractions of damage are rounded.": "Jak zaokrągla się ułamki obrażeń.",
    "What a pool of 0 or less rolls.": "Czym rzuca pula równa 0 lub mniejsza.",
    "Whether Trauma takes dice from a damage formula.": (
        "Czy Trauma odejmuje kości ze wzoru na obrażenia."
    ),
    "Whether a salvo's first bullet adds to it.": "Czy pierwszy pocisk serii daje premię.",
    # Help.
    "Roll a pool, such as 8D or body+melee, against a difficulty or a rival.": (
        "Rzuć pulą, np. 8D lub ciało+siła, przeciw trudności albo rywalowi."
    ),
    "Help with a roll: 1 harder, and each Trigger is a bonus die.": (
        "Pomóż w teście: trudność +1, a każdy Trigger to dodatkowa kość."
    ),
    "Roll for this round's order. Alone, it rolls for all of yours.": (
        "Rzuć na kolejność w tej rundzie. Bez imienia rzuca za wszystkie twoje postacie."
    ),
    "Strike or shoot, for an action.": "Uderz lub strzel, za akcję.",
    "Attack someone's Ego, for an action.": "Zaatakuj czyjeś Ego, za akcję.",
    "Choose how to meet attacks. A dodge or a parry costs an action.": (
        "Wybierz obronę. Unik lub parowanie kosztuje akcję."
    ),
    "Give up an action.": "Zrezygnuj z akcji.",
    "Act later in this round.": "Działaj później w tej rundzie.",
    "Move as part of an action: −2D, and +1 defence.": (
        "Rusz się w ramach akcji: −2D i +1 do obrony."
    ),
    "Take cover, for +1 or +4 defence, or leave it.": (
        "Skryj się za osłoną (+1 lub +4 do obrony) albo ją opuść."
    ),
    "The surprised cannot spend Ego this round.": "Zaskoczeni nie mogą w tej rundzie wydawać Ego.",
    "Fill a weapon's magazine.": "Napełnij magazynek.",
    "Clear a jam, or recover a weapon.": "Usuń zacięcie albo opanuj broń.",
    "Give first aid, once a fight for each patient.": (
        "Udziel pierwszej pomocy, każdemu raz na walkę."
    ),
    "Heal Trauma, outside a fight.": "Wylecz Traumę, poza walką.",
    "Let days pass and wounds heal. Alone, the party rests a day.": (
        "Niech miną dni i zagoją się rany. Bez imienia drużyna odpoczywa jeden dzień."
    ),
}
