#!/bin/sh -e
# Starts the container. /keys is the folder state/machine that prepare.sh made.
install -m 600 /keys/host_key /etc/ssh/ssh_host_ed25519_key
install -D -m 644 /keys/authorized_keys /home/deploy/.ssh/authorized_keys

service postgresql start
if ! runuser -u deploy -- psql shop -c '' 2>/dev/null; then
  runuser -u postgres -- psql -c 'create user deploy' -c 'create database shop owner deploy'
fi
if [ -e /home/deploy/apps/shop/current ]; then service shop restart; fi

mkdir -p /run/sshd
exec /usr/sbin/sshd -D -e -h /etc/ssh/ssh_host_ed25519_key -o AllowUsers=deploy -o AuthenticationMethods=publickey
