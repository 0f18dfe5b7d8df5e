"""What a dishonest host can write. It holds the seed and the key, so all hashes come out right.

Each trick plays on at a BareTable, and returns the entry and the kind that a checker must name.
"""

from tests.audit.bare import SILENT, event, sha

TRICKS = {}


def trick(play):
    TRICKS[play.__name__] = play
    return play


def turn_a_die(entry):
    die = event(entry, "rolled")["dice"][1]
    die[1] = die[1] % die[0] + 1
    return entry


def drop(entry, kind):
    for part in entry["parts"]:
        part["events"] = [e for e in part["events"] if e["type"] != kind]
    return entry


@trick
def change_a_face(t):
    return turn_a_die(t.roll()), "dice"


@trick
def change_a_witnessed_face(t):
    return turn_a_die(t.witnessed()), "dice"


@trick
def change_the_command(t):
    entry = t.roll(sides=[100] * 5)
    entry["parts"][0]["command"]["text"] += " + 1"
    return entry, "dice"


@trick
def show_dice_with_no_secret(t):
    return t.write(t.part({"type": "rolled", "dice": [[20, 20]]})), "dice"


@trick
def add_dice_in_another_part(t):
    entry = t.roll()
    entry["parts"][1]["events"].append({"type": "bonus", "dice": [[6, 6]]})
    return entry, "dice"


@trick
def use_a_secret_twice(t):
    t.roll()
    t.lanes["s2"] -= 1
    return t.roll(), "lane"


@trick
def skip_a_secret(t):
    t.lanes["s2"] += 1
    return t.roll(), "lane"


@trick
def skip_a_secret_in_a_hidden_roll(t):
    t.lanes["s1"] += 1
    return t.roll("s1", to=["s1"]), "lane"


@trick
def burn_a_secret(t):
    return t.write(t.part(t.draw("s2", {}, SILENT, [])[2])), "lane"


@trick
def open_a_secret_for_no_dice(t):
    return t.roll(sides=[]), "lane"


@trick
def keep_the_lane_still(t):
    entry = drop(t.roll(), "lane_advanced")
    t.lanes["s2"] -= 1
    return entry, "lane"


@trick
def start_a_lane_again(t):
    return t.write(t.part(t.seat_added("s2"))), "lane"


@trick
def move_a_lane_quietly(t):
    return drop(t.restore(), "log_broken"), "lane"


@trick
def move_a_lane_back(t):
    t.roll("s1"), t.roll("s2"), t.roll("s3")
    return t.restore(jump=-1), "lane"


@trick
def roll_on_another_seats_lane(t):
    entry = t.roll("s3")
    entry["parts"][0]["seat"] = "s2"
    return entry, "lane"


@trick
def use_another_secret(t):
    honest, t.seed = t.seed, b"another seed"
    entry = t.roll()
    t.seed = honest
    event(entry, "lane_advanced")["next"] = sha(t.secret("s2"))
    return entry, "secret"


@trick
def roll_with_no_nonce(t):
    return t.roll(command={**t.command("s2"), "nonce": "ab"}), "secret"


@trick
def roll_with_a_stale_commitment(t):
    command = t.command("s2")
    t.roll()
    return t.roll(command=command), "secret"


@trick
def withdraw_a_declared_roll(t):
    t.declare()
    return t.say("never mind"), "witness"


@trick
def declare_again(t):
    t.declare()
    return t.entries[t.witnessed()["seq"] - 2], "witness"


@trick
def roll_another_command_than_was_declared(t):
    t.declare()
    return t.roll("s1"), "witness"


@trick
def be_ones_own_witness(t):
    declaration = t.declare(witness_seat="s1")
    t.answer(declaration)
    return declaration, "witness"


@trick
def ignore_the_witness_unannounced(t):
    return drop(t.witnessed(witness=SILENT), "witness_missed"), "witness"


@trick
def mix_in_bytes_that_nobody_was_asked_for(t):
    command, witness = t.command("s2"), b"\7" * 32
    opened, dice, advanced = t.draw("s2", command, witness, [6])
    events = {**opened, "witness": witness.hex()}, {"type": "rolled", "dice": dice}, advanced
    return t.write(t.part(*events, command=command)), "witness"


@trick
def hide_the_dice_of_an_open_declaration(t):
    entry = t.answer(t.declare())
    entry["parts"][0] = {"to": ["s1"], "digest": sha(b"a bad roll")}
    return entry, "lane"


@trick
def reveal_another_value(t):
    entry = t.reveal(t.roll("s1", to=["s1"]))
    turn_a_die({"parts": [event(entry, "part_revealed")["part"]]})
    return entry, "reveal"


@trick
def reveal_what_is_yet_to_come(t):
    entry = t.reveal(t.roll("s1", to=["s1"]))
    event(entry, "part_revealed")["seq"] += 5
    return entry, "reveal"


@trick
def seal_false_dice_and_reveal_them(t):
    entry = turn_a_die(t.roll("s1", to=["s1"]))
    t.reveal(entry)
    return entry, "dice"


@trick
def seal_false_witnessed_dice_and_reveal_them_before_their_command(t):
    entry = turn_a_die(t.witnessed(["s1"]))
    t.reveal(entry)
    t.reveal(t.entries[entry["seq"] - 2])
    return entry, "dice"


@trick
def amend_with_other_dice(t):
    entry = t.amend(t.roll(), 2)
    die = event(entry, "rolled")["reused"]["dice"][0]
    die[1] = die[1] % 6 + 1
    return entry, "reused"


@trick
def amend_with_dice_from_a_chat_line(t):
    entry = t.amend(t.roll(), 2)
    event(entry, "rolled")["reused"]["seq"] = 1
    return entry, "reused"


@trick
def advance_a_lane_in_private(t):
    entry = t.roll()
    entry["parts"][1]["to"] = ["s1", "s2"]
    return entry, "malformed"


@trick
def close_with_another_seed(t):
    entry = t.close()
    event(entry, "table_closed")["seed"] = "ab" * 32
    return entry, "seed"


@trick
def promise_a_secret_that_is_not_from_the_seed(t):
    entry = t.roll()
    event(entry, "lane_advanced")["next"] = sha(b"of my own choosing")
    t.close()
    return entry, "seed"


@trick
def roll_after_the_close(t):
    t.close()
    return t.roll(), "seed"
