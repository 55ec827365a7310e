# From the repository's root: docker compose -f deploy/compose.yaml up -d --build
name: paperday

services:
  paperday:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    env_file: ../.env
    environment:
      PAPERDAY_DB: /data/paperday.db
      PAPERDAY_PAPERS: /papers
    volumes:
      - data:/data
      - ../papers:/papers:ro
    init: true
    restart: unless-stopped
    stop_grace_period: 20s
    cap_drop: [ALL]
    logging:
      driver: local

volumes:
  data:
