"""The store that many nodes share: Redis or Valkey, alone, behind Sentinel or as a cluster."""

from rollbook_server.store.redis.store import RedisStore

__all__ = ["RedisStore"]
