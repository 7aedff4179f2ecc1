apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  namespace: shop
spec:
  # No replicas here, so that applying again does not undo the scaling.
  selector:
    matchLabels: { app: web }
  template:
    metadata:
      labels: { app: web }
    spec:
      containers:
        - name: web
          image: nginx:1.27
---
apiVersion: example.com/v1
kind: Banner
metadata:
  name: welcome
  namespace: shop
spec:
  text: Open all night
