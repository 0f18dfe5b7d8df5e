# Two nodes on one Redis, behind Caddy. docs/hosting.md says how to start it.
name: rollbook

x-service: &service
  restart: unless-stopped
  security_opt: [no-new-privileges:true]
  logging: { driver: local }

x-node: &node
  <<: *service
  build: { context: .., dockerfile: deploy/Dockerfile }
  environment:
    ROLLBOOK_REDIS: redis://:${REDIS_PASSWORD:?set REDIS_PASSWORD in .env}@redis:6379
    ROLLBOOK_PUBLIC_URL: https://${ROLLBOOK_DOMAIN:?set ROLLBOOK_DOMAIN in .env}
    ROLLBOOK_KEY: ${ROLLBOOK_KEY:-}
    # A node has no published port, and Docker picks its networks from these ranges.
    ROLLBOOK_TRUSTED_PROXIES: 10.0.0.0/8,172.16.0.0/12,192.168.0.0/16
    ROLLBOOK_LOG_FORMAT: json
  # `backup` writes here, and `restore` stages in /tmp.
  volumes: [backups:/data]
  tmpfs: [/tmp]
  read_only: true
  cap_drop: [ALL]
  ulimits: { nofile: 65536 }
  stop_grace_period: 20s
  networks: [inside]
  depends_on:
    redis: { condition: service_healthy }

services:
  node1: *node
  node2: *node

  redis:
    <<: *service
    image: redis:7-alpine
    command: [redis-server, /etc/redis.conf, --requirepass, "${REDIS_PASSWORD}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD}
    volumes: [./redis.conf:/etc/redis.conf:ro, redis:/data]
    ulimits: { nofile: 65536 }
    networks: [inside]
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 5s
      start_period: 2m

  proxy:
    <<: *service
    image: caddy:2-alpine
    environment:
      ROLLBOOK_DOMAIN: ${ROLLBOOK_DOMAIN}
      ROLLBOOK_NODES: node1:8000 node2:8000
    volumes: [./Caddyfile:/etc/caddy/Caddyfile:ro, certificates:/data]
    ports: ["80:80", "443:443"]
    ulimits: { nofile: 65536 }
    networks: [inside, outside]
    depends_on: [node1, node2]

networks:
  inside: { internal: true }
  outside: {}

volumes:
  redis: {}
  backups: {}
  certificates: {}
