# English swearing, insults, slurs and neutral identity words. A trailing * matches any ending.
language: English
family: Germanic
profanity: [
  fuck, fucks, fucked, fucking, fuckin, fuk, fuking, fck, fcking, fckin, fckn, fking, fkin, fkn, fack,
  facking, motherfucking, fuck off, fuck you, stfu, sftu, gtfo, gfy, wtf, ffs, shit, shits, shitty, bullshit,
  dogshit, horseshit, shitshow, piss, piss off, ass, arse, bollocks, cock, screw you,
]
insults: [
  idiot, idiots, idot, moron, morons, morron, imbecil*, cretin, stupid, dumb, dumbass, dumbasses, dumbfuck,
  braindead, brainless, useless, usless, loser, losers, looser, loosers, noob, noobs, asshole, assholes,
  arsehole, jackass, bastard, bastards, bitch, bitches, cunt, cunts, dickhead, dickheads, prick, twat, twats,
  wanker, wankers, tosser, fucker, fuckers, motherfucker*, shithead*, shitter, shitters, dipshit,
  piece of shit, douchebag, scum, scumbag, cocksucker*, pussy, pussies, whore, whores, slut, sluts, clown,
  muppet, you dick, fucktard*,
]
slurs: [
  nigger, niggers, sandnigger*, jigaboo*, porch monkey, jungle bunny, kike, kikes, wetback*, beaner, beaners,
  raghead*, towelhead*, camel jockey, zipperhead*, gook, gooks, chinaman, ching chong, muzzie, muzzies,
  pajeet*, faggot, faggots, shemale*, troons,
]
ambiguous_slurs: [
  nigga, niggas, negro, coon, coons, chink, chinks, spic, spics, paki, pakis, jap, japs, yid, gypsy, gyppo,
  pikey, redskin, cracker, honky, kraut, polack, fag, fags, fagot, fagots, dyke, dykes, queer, queers, homo,
  homos, tranny, trannies, retard, retards, retarded, tard, tards, spaz, spastic, mongoloid, mong, autist,
  cripple, midget, troon, sissy, sissies, transvestite, transvestites, femboy, femboys,
]
identity: [
  woman, women, girl, girls, man, men, female, females, muslim, muslims, jew, jews, jewish, christian,
  christians, catholic, hindu, hindus, sikh, gay, gays, lesbian, lesbians, bisexual, trans, transgender,
  nonbinary, transfem, transmasc, transsexual, lgbt, black person, black people, blacks, white person, white people, whites, asian, asians,
  african, africans, arab, arabs, latino, latinos, mexican, mexicans, indian, indians, chinese, russian,
  russians, ukrainian, ukrainians, polish, poles, german, germans, turk, turks, french, american, americans,
  roma, immigrant, immigrants, migrant, migrants, refugee, refugees, disabled, autistic,
]
