# The format is described in en.yml.
language: Turkish
second_person: [sen, seni, sana, senin, siz, sizi]
negation: [değil, asla]
goading: [kendini öldür, intihar et, git kendini as]
self_harm: [ölmek istiyorum, kendimi öldürmek istiyorum, kendimi öldüreceğim, intihar edeceğim, yaşamak istemiyorum]
real_life: [ailen*, annen*, adresin*, evine, okulun*, gerçek hayatta]
reporting: [bana dedi|yazdı, diye yazdı|yazmış, tehdit etti|ediyor]
