# The server's own settings. Each project has a file in config.d, which `dymploy reload` applies.
listen: 127.0.0.1:8080
public_url: https://ci.example.com
trusted_proxies: [127.0.0.1]

api:
  token_file: /etc/dymploy/api-token

webhooks:
  gitea:
    url: https://git.example.com
    secret_file: /etc/dymploy/gitea-webhook-secret
    token_file: /etc/dymploy/gitea-token
    report_status: true
