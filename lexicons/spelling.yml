# Words that cleaning restores from leet (k1ll), masking (k*ll) and spacing (k i l l y o u). A word here is
# not toxic in itself. The models are trained on cleaned text, so keep changes to additions.
words: >-
  a i u r am an as at be by do go he if in is it me my no of on or so to up ur us we
  all and are ass bad but can cum cut die dog dox end fag fat for gas gay get god gun has her him his how ill jew
  kkk kys let lol man men mom mum not now off one our out pig rat rot see sex she son the too was who why you
  anal arab back beat been best bomb burn cant care cock come coon cunt dead dick died dies dont down drop dumb
  dyke evil fags find from fuck game gays girl give gook good hang hate have head heil hell here home homo hope
  hurt isis jews jump just kids kike kill know life like live love make more move must nazi neck need nice noob
  paki pigs piss play race rape rats real rope scum self shit shot shut sick sieg slit slut spic stab stfu stop
  suck swat take team that them then they this twat ugly want were what when will wish with your
  about adolf after alive arabs asian bitch black blood break child chink choke cunts death die dirty drink drown
  dying every faggs filth going gonna hates house idiot islam jihad kikes kills knife later leave loser moron nazis
  negro never nigga power pussy queer raped right shoot slave sluts their there these think those trans trash
  wanna watch where white whore woman women would youre
  animal asians blacks bleach bullet cancer chinks faggot family father fucker fucking gassed hanged hitler idiots
  jewish killed little losers monkey morons mother murder muslim myself nigger niggas people please racist raping
  really retard school should sister stupid throat tranny vermin whites whores
  address animals asshole bastard bitches deserve destroy disease execute faggots garbage indians killing lesbian
  mexican monkeys muslims niggers nobody parents retards someone suicide tonight torture useless
  children deserves disabled everyone lesbians mexicans murdered pathetic refugees retarded strangle subhuman
  tomorrow trannies yourself urself holocaust immigrants terrorist worthless disgusting yourselves exterminate
  motherfucker
  я ты иди убью тебя тебе себя убей сука хуй бля пидор сдохни убейся найду нахуй
