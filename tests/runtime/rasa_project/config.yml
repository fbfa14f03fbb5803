language: en
pipeline:
  - name: DIETClassifier
  - name: ResponseSelector
  - name: DucklingEntityExtractor
    dimensions: [amount-of-money, time, number, duration]
