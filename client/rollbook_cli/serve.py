"""rollbook serve"""

from argparse import Namespace

from rollbook_server.web.options import options_from
from rollbook_server.web.serve import serve


def run(args: Namespace) -> int:
    serve(options_from(args))
    return 0
