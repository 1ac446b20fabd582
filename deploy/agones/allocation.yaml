# Takes a ready server and starts a match on it: kubectl create --filename allocation.yaml --output yaml
apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
spec:
  selectors:
    - matchLabels:
        agones.dev/fleet: detent
  metadata:
    annotations:
      detent/scene: arena
      detent/world: match-1
      detent/empty-timeout: "60"
