# Put POSTGRES_PASSWORD, DOCATHON_SECRET_KEY and any other DOCATHON_* setting in .env. See docs/deployment.md.
x-docathon: &docathon
  build: .
  init: true
  restart: unless-stopped
  env_file: [{ path: .env, required: false }]
  environment:
    DATABASE_URL: postgresql://docathon@postgres/docathon
    PGPASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}
    DOCATHON_SECRET_KEY: ${DOCATHON_SECRET_KEY:?set DOCATHON_SECRET_KEY in .env}
    REDIS_URL: redis://redis
  volumes:
    - /data # Each container has its own, for mirrors and caches that can be fetched again.
    - ./keys:/keys:ro # for DOCATHON_GITHUB_APP_KEY=/keys/NAME.pem
  depends_on:
    migrate: { condition: service_completed_successfully }
    redis: { condition: service_healthy }
  healthcheck:
    test: ["CMD-SHELL", "find /data/alive -mmin -1 | grep -q ."]
    start_period: 30s

services:
  web:
    <<: *docathon
    command: ["docathon", "serve", "--only", "web", "--host", "0.0.0.0"]
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      test: ["CMD", "python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
      start_period: 30s
  worker:
    <<: *docathon
    command: ["docathon", "serve", "--only", "sync"]
  validation:
    <<: *docathon
    command: ["docathon", "serve", "--only", "validation"]
  beat:
    <<: *docathon
    command: ["docathon", "serve", "--only", "beat"]
  migrate:
    <<: *docathon
    command: ["docathon", "migrate"]
    restart: "no"
    healthcheck: { disable: true }
    depends_on:
      postgres: { condition: service_healthy }
  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: docathon
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "docathon"]
      interval: 5s
  redis:
    # It holds nothing that the database does not, so it needs no volume.
    image: redis:7
    restart: unless-stopped
    command: ["redis-server", "--save", ""]
    healthcheck:
      test: ["CMD", "redis-cli", "ping"]
      interval: 5s

volumes:
  postgres:
