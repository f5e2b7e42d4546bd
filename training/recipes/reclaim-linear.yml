# The shipped safeguard. `--data` is the corpora folder. See docs/reclaimed-language.md.
kind: reclaim
system: linear

buckets: 131072  # hashed features
c: 2             # the inverse strength of L2 regularisation

# The weight of one row of each source.
queerreclaimlex_weight: 2  # or of the table that --data names
frames_weight: 8           # training/reclaim/written.tsv
corpora: {dynahate: 1.5, edos: 0.5, jigsaw_wiki: 1.5, gametox: 1.5, goemotions: 3, written: 5}
no_slur_factor: 0.25       # for corpus rows that hold only an identity term, which are far commoner

# Masked as well as the slurs and identity terms of lexicons/profanity.
more_slurs: [femboy, sissy, sissies, transvestite, ladyboy, lesbo, poof, poofter, twink, crip]
more_groups: [transfem, transmasc, transsexual, enby, bi, asexual, intersex, black, deaf]
