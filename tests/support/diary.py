"""Spit against a Gendo, with the dice of a fight that was once rolled by hand."""

ROUND_1 = """\
/add spit
/add gendo
/fight
# Round 1
/initiative Spit ego 3 rolled 3S1T
/initiative Gendo rolled 3S1T
/attack Spit Gendo cutting rolled 5S3T 2
/attack Gendo Spit rolled 2S 5
"""
# The Gendo's armour was forgotten once.
SLIP = "/set Gendo trauma 3\n"
ROUND_2 = f"""
# Round 2
/initiative Spit ego 3 rolled 6S3T
/initiative Gendo rolled 4S2T
/attack Spit Gendo cutting rolled 5S3T 2
{SLIP}\
/attack Spit Gendo rolled 1S
/attack Gendo Spit rolled 1S
/attack Gendo Spit rolled 2S 3
"""
ROUND_3 = """
# Round 3
/initiative Spit ego 1 rolled 2S
/initiative Gendo rolled 3S
/attack Gendo Spit rolled 4S2T 3
/attack Spit Gendo no-cutting rolled 4S2T
"""
DIARY = ROUND_1 + ROUND_2 + ROUND_3
