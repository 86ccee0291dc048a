#!/bin/sh
# Makes a folder with all that the rehearsal needs: keys, a configuration, a git server and a working copy.
# Usage: prepare.sh [FOLDER]
set -eu
examples=$(cd "$(dirname "$0")/.." && pwd)
state=${1:-$examples/rehearsal/state}
ssh_port=${SSH_PORT:-2222}
listen=127.0.0.1:${HTTP_PORT:-8080}

mkdir -m 700 "$state"
cd "$state"
state=$PWD

mkdir machine
ssh-keygen -q -t ed25519 -N '' -C '' -f machine/host_key
ssh-keygen -q -t ed25519 -N '' -C '' -f deploy_key
mv deploy_key.pub machine/authorized_keys
echo "[127.0.0.1]:$ssh_port $(cat machine/host_key.pub)" >known_hosts
(umask 077 && openssl rand -hex 32 >webhook_secret)

cat >config.yaml <<END
listen: $listen
control_socket: $state/control.sock
data_dir: $state/data

webhooks:
  git:
    url: $state/git
    secret_file: $state/webhook_secret

policy:
  - { provider: git, owner: acme, repositories: [shop], branches: ["*"] }

targets:
  staging:
    host: 127.0.0.1
    port: $ssh_port
    user: deploy
    key_file: $state/deploy_key
    known_hosts: $state/known_hosts
    allow:
      - { provider: git, owner: acme, repositories: [shop], branches: [main] }
END

bare=$state/git/acme/shop.git
git init -q --bare -b main "$bare"
mkdir -p "$bare/hooks"
install -m 755 "$examples/post-receive" "$bare/hooks/post-receive"
git -C "$bare" config dymploy.url "http://$listen/hooks/git"
git -C "$bare" config dymploy.secretFile "$state/webhook_secret"

cp -R "$examples/node-postgres" shop
git init -q -b main shop
git -C shop remote add origin "$bare"
echo "Made $state"
