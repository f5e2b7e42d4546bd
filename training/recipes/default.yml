# The shipped bundle, sized for two CPU cores. With a GPU, raise `epochs` and drop the `rows` limits.
name: default
members:
  - name: minilm
    backbone: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
    multilingual: true
    lora: {rank: 32, alpha: 48}
    int8: true
    dropout: false
    epochs: 2
    learning_rate: 7.0e-4
    warmup: 0.04
    batch_size: 64
    batch_tokens: 640
    sources:
      - {name: gametox, toxic_repeat: 2}
      - {name: written, repeat: 2, disguised: 0.12, swapped: 0.4, padded: 0.1}
      - {name: dynahate, rows: 6500, max_words: 28, swapped: 0.2, disguised: 0.04}
      - {name: gahd, rows: 4500, max_words: 25}
      - {name: russian_vk_toxicity, rows: 1100, max_words: 22}
      - {name: germeval2018, rows: 700, max_words: 22}
      - {name: jigsaw_threats, max_words: 45, repeat: 2, disguised: 0.2}
      - {name: jigsaw_wiki, rows: 1200, max_words: 24}
      - {name: edos, rows: 900, severe_share: 0.5, max_words: 26}
      - {name: hatemoji, rows: 1000, max_words: 20}
      - {name: implicit_hate, rows: 250, max_words: 24}
      - {name: goemotions, rows: 3000}
      - {name: diplomacy, rows: 1900, max_words: 35}
      - {name: conda, rows: 1500, max_words: 12}
      - {name: convabuse, rows: 700, max_words: 15}
    then:
      - epochs: 2
        learning_rate: 6.0e-4
        blend: 0.5
        sources:
          - {name: gametox, toxic_repeat: 2}
          - {name: written, disguised: 0.1, swapped: 0.4, padded: 0.1}
          - {name: frames, rows: 650, merge: false}
          - {name: dynahate, rows: 3800, max_words: 28, swapped: 0.2, disguised: 0.04}
          - {name: gahd, rows: 2600, max_words: 25}
          - {name: russian_vk_toxicity, rows: 700, max_words: 22}
          - {name: germeval2018, rows: 500, max_words: 22}
          - {name: jigsaw_threats, max_words: 45, disguised: 0.2}
          - {name: jigsaw_wiki, rows: 900, max_words: 24}
          - {name: edos, rows: 700, severe_share: 0.5, max_words: 26}
          - {name: hatemoji, rows: 600, max_words: 20}
          - {name: implicit_hate, rows: 200, max_words: 24}
          - {name: goemotions, rows: 3000}
          - {name: diplomacy, rows: 1200, max_words: 35}
          - {name: conda, rows: 1200, max_words: 12}
          - {name: convabuse, rows: 400, max_words: 15}
  - name: roberta
    backbone: FacebookAI/roberta-base
    multilingual: false
    lora: {rank: 16, alpha: 32, top_layers: 10}
    int8: true
    dropout: false
    epochs: 2
    learning_rate: 4.0e-4
    warmup: 0.04
    batch_size: 48
    batch_tokens: 448
    sources:
      - {name: gametox, rows: 11000, severe_share: 0.03}
      - {name: written, repeat: 2, disguised: 0.1, swapped: 0.4, padded: 0.1}
      - {name: frames, rows: 650, merge: false}
      - {name: dynahate, rows: 12000, max_words: 26, swapped: 0.2, disguised: 0.04}
      - {name: jigsaw_threats, max_words: 45, repeat: 2, disguised: 0.2}
      - {name: jigsaw_wiki, rows: 1100, max_words: 24}
      - {name: edos, rows: 900, severe_share: 0.5, max_words: 26}
      - {name: hatemoji, rows: 800, max_words: 20}
      - {name: implicit_hate, rows: 250, max_words: 24}
      - {name: goemotions, rows: 2600}
      - {name: diplomacy, rows: 1600, max_words: 35}
      - {name: conda, rows: 800, max_words: 12}
      - {name: convabuse, rows: 500, max_words: 15}
    then:
      - epochs: 2
        learning_rate: 3.5e-4
        sources:
          - {name: gametox, rows: 15000, severe_share: 0.03, toxic_repeat: 2}
          - {name: written, disguised: 0.1, swapped: 0.4, padded: 0.1}
          - {name: frames, rows: 650, merge: false}
          - {name: dynahate, rows: 5500, max_words: 28, swapped: 0.2, disguised: 0.04}
          - {name: jigsaw_threats, max_words: 50, disguised: 0.2}
          - {name: jigsaw_wiki, rows: 1000, max_words: 26}
          - {name: edos, rows: 1100, severe_share: 0.45, max_words: 26}
          - {name: hatemoji, rows: 700, max_words: 20}
          - {name: implicit_hate, rows: 250, max_words: 24}
          - {name: goemotions, rows: 4000}
          - {name: diplomacy, rows: 1200, max_words: 35}
          - {name: conda, rows: 700, max_words: 12}
          - {name: convabuse, rows: 400, max_words: 15}
scout:
  sources:
    - {name: gametox, toxic_repeat: 2}
    - {name: written, repeat: 3, disguised: 0.15, swapped: 0.4, padded: 0.2}
    - {name: frames, merge: false}
    - {name: dynahate, max_words: 45, swapped: 0.2}
    - {name: gahd, max_words: 45}
    - {name: russian_vk_toxicity, max_words: 45}
    - {name: germeval2018, max_words: 45}
    - {name: jigsaw_threats, max_words: 80, repeat: 3, disguised: 0.2}
    - {name: jigsaw_wiki, max_words: 45}
    - {name: edos, max_words: 45}
    - {name: hatemoji}
    - {name: implicit_hate}
    - {name: goemotions}
    - {name: diplomacy, max_words: 60}
    - {name: conda}
    - {name: convabuse}
calibration:
  - {name: gametox}
  - {name: written}
  - {name: dynahate, rows: 900, max_words: 30}
  - {name: gahd, rows: 300, max_words: 30}
  - {name: jigsaw_threats}
  - {name: jigsaw_wiki, rows: 250, max_words: 40}
  - {name: goemotions}
  - {name: diplomacy}
  - {name: conda, rows: 500}
