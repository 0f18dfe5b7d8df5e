"""Rates: for a seat, which is slowed, and for an address, which is refused."""

import asyncio
from collections import Counter, OrderedDict
from collections.abc import Iterator
from contextlib import contextmanager
from ipaddress import IPv6Address, ip_address, ip_network

from rollbook_protocol.refusal import Refusal
from rollbook_server.web.options import Options

_ADDRESSES_REMEMBERED = 50_000


class Bucket:
    def __init__(self, per_second: float, burst: float) -> None:
        self._per_second = per_second
        self._burst_s = burst / per_second
        self._full_at = float("-inf")

    def take(self, cost: float = 1) -> float:
        """Spend, and give the seconds to wait before going ahead."""
        now = asyncio.get_running_loop().time()
        self._full_at = max(self._full_at, now) + cost / self._per_second
        return max(0.0, self._full_at - now - self._burst_s)

    def try_take(self) -> bool:
        before = self._full_at
        if self.take() > 1e-6:
            self._full_at = before
            return False
        return True


class AddressLimits:
    """The machine's own address is spared: that is the GM, or a proxy that is not trusted."""

    def __init__(self, options: Options) -> None:
        self._options = options
        self._buckets: OrderedDict[tuple[str, str], Bucket] = OrderedDict()
        self._sockets: Counter[str] = Counter()

    def request(self, address: str) -> None:
        rate = self._options.requests_per_second
        self._spend(address, "requests", rate, rate * 10, f"{rate} requests a second")

    def new_table(self, address: str) -> None:
        rate = self._options.tables_per_hour
        self._spend(address, "tables", rate / 3600, rate, f"{rate} new tables an hour")

    @contextmanager
    def socket(self, address: str) -> Iterator[None]:
        home, most = _home(address), self._options.sockets_per_address
        if home and most and self._sockets[home] >= most:
            raise Refusal("rate_limit", f"One address may hold {most} sockets. Close some tabs.")
        self._sockets[home] += 1
        try:
            yield
        finally:
            self._sockets[home] -= 1
            if not self._sockets[home]:
                del self._sockets[home]

    def _spend(self, address: str, what: str, rate: float, burst: float, limit: str) -> None:
        if not rate or not (home := _home(address)):
            return
        bucket = self._buckets.setdefault((home, what), Bucket(rate, burst))
        self._buckets.move_to_end((home, what))
        if len(self._buckets) > _ADDRESSES_REMEMBERED:
            self._buckets.popitem(last=False)
        if not bucket.try_take():
            raise Refusal("rate_limit", f"One address may have {limit}. Try again shortly.")


def _home(address: str) -> str:
    """What counts as one address. An IPv6 customer has a whole /64."""
    try:
        ip = ip_address(address)
    except ValueError:
        return address
    if isinstance(ip, IPv6Address) and ip.ipv4_mapped:
        ip = ip.ipv4_mapped
    if ip.is_loopback:
        return ""
    return str(ip_network((int(ip), 64), strict=False) if isinstance(ip, IPv6Address) else ip)
