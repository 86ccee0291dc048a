# A lasting token, for a daemon outside the cluster. Deleting this secret revokes it.
apiVersion: v1
kind: Secret
type: kubernetes.io/service-account-token
metadata:
  name: dymploy-token
  namespace: dymploy-builds
  annotations:
    kubernetes.io/service-account.name: dymploy
