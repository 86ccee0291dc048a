# A small server to deploy to: sshd, PostgreSQL, and an account that may restart one service and nothing else.
ARG BASE=debian:12-slim
FROM $BASE

RUN apt-get update \
 && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends curl nodejs openssh-server postgresql sudo \
 && rm -rf /var/lib/apt/lists/* /etc/ssh/ssh_host_*

RUN useradd --create-home --password '*' deploy \
 && echo 'deploy ALL=(root) NOPASSWD: /usr/sbin/service shop restart' >/etc/sudoers.d/deploy \
 && chmod 440 /etc/sudoers.d/deploy \
 && install -o deploy -m 644 /dev/null /var/log/shop.log

COPY shop.init /etc/init.d/shop
COPY boot.sh /usr/local/sbin/boot
RUN chmod 755 /etc/init.d/shop /usr/local/sbin/boot

EXPOSE 22 4000
CMD ["/usr/local/sbin/boot"]
