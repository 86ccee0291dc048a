# config.yaml
queue:
  max_concurrent: 100

runner:
  kind: kubernetes
  params:
    kubeconfig: /etc/dymploy/kubeconfig
    namespace: dymploy-builds
    limits: { memory: 4g, cpus: 2 }
    requests: { memory: 1g, cpus: 0.5 }
    node_selector: { example.com/pool: builds }
    tolerations:
      - { key: example.com/pool, value: builds, effect: NoSchedule }
    image_pull_secrets: [registry-login]
    storage_class: standard
    image_builder:
      repository: registry.example.com/dymploy-builds

webhooks:
  github:
    secret_file: /etc/dymploy/github-secret

policy:
  - provider: github
    owner: acme
    repositories: ["*"]
    branches: ["*"]
