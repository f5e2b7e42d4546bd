# BRAR, the slot tagger, on CONDA. `--data` is the corpora folder; docs/tagger.md describes the model.
kind: tagger
seed: 0

buckets: 24576        # rows of the hashed character n-gram table
embedding_size: 50
hidden_size: 32       # in each direction
residual: true
label_forcing: true
crf: true

epochs: 3
batch_size: 128
learning_rate: 0.01   # Adam's, falling linearly to zero
embedding_dropout: 0.5
word_dropout: 2       # a word seen n more times is hidden from label forcing with chance 2 / (2 + n)
typo_rate: 0.05       # share of the longer words that are misspelt, afresh in each epoch

everyday_sentences: 3000  # GoEmotions sentences mixed into each epoch, so that new English words are O
everyday_min_count: 3     # GoEmotions words this common, and not in CONDA, are forced to O
word_lists: true          # hints from public lists of heroes, items and swear words

# Taken from each tag's score, except in eager mode: fewer guesses at new words, but surer ones.
margins: {T: 2.5, C: 1.5, D: 3.5, S: 2.5, P: 4}

set_aside: 0          # share of CONDA_train's matches left out and scored in the log, for choosing settings
ablations: false      # also train without the residual, label forcing and the CRF, into OUT/ablations
