"""The caps that each Culture, Concept and Cult raises by 1. "will" is Faith or Willpower."""

CULTURES = {
    "Africa": "intellect body athletics brawl expression medicine reaction",
    "Balkhan": "body psyche brawl force leadership reaction empathy",
    "Borca": "agility instinct toughness artifact_lore engineering crafting survival",
    "Franka": "charisma instinct stamina stealth negotiation will deception",
    "Hybrispania": "intellect agility melee mobility stealth medicine orienteering",
    "Pollen": "body instinct melee stamina legends survival empathy",
    "Purgare": "charisma psyche conduct legends will domination taming",
}

CONCEPTS = {
    "Abomination": "psyche domination toughness",
    "Adventurer": "body mobility orienteering",
    "Chosen": "charisma expression leadership",
    "Conqueror": "body toughness force",
    "Creator": "agility arts engineering",
    "Defiler": "psyche deception domination",
    "Destroyer": "instinct stamina force",
    "Disciple": "charisma empathy perception",
    "Healer": "agility medicine crafting",
    "Heretic": "psyche cunning expression",
    "Hermit": "instinct survival stealth",
    "Martyr": "psyche will toughness",
    "Mediator": "psyche perception negotiation",
    "Mentor": "intellect leadership legends",
    "Protector": "psyche stamina toughness",
    "Righteous": "intellect cunning negotiation",
    "Ruler": "charisma cunning leadership",
    "Seeker": "intellect artifact_lore science",
    "Traditionalist": "instinct legends conduct",
    "Traveler": "instinct legends orienteering",
    "Visionary": "charisma seduction cunning",
    "Zealot": "instinct reaction will",
}

CULTS = {
    "Anabaptists": "melee force legends mobility will",
    "Anubians": "toughness leadership medicine legends will",
    "Apocalyptics": "athletics dexterity seduction arts cunning",
    "Chroniclers": "crafting negotiation engineering artifact_lore deception",
    "Clanners": "stamina melee survival legends taming",
    "Hellvetics": "force stamina leadership projectiles reaction",
    "Jehammedans": "melee crafting will arts taming",
    "Judges": "melee navigation conduct projectiles domination",
    "Neolibyans": "projectiles conduct cunning negotiation empathy",
    "Palers": "projectiles stealth cunning engineering perception",
    "Scourgers": "athletics force mobility stamina reaction",
    "Scrappers": "athletics toughness artifact_lore crafting survival",
    "Spitalians": "toughness medicine will science perception",
}
