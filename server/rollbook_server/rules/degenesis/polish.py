POLISH: dict[str, str] = {}
