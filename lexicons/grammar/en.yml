# The words that the mediator reads a sentence by. In a phrase, `a|b` is either word, a trailing `~` makes
# a word optional, and a trailing `*` matches any ending.
language: English
first_person: [i, im, ive, id, me, myself, we, my]
second_person: [you, u, your, ur, youre, youll, yourself, urself, yourselves, ya, yall, "@user", "@everyone"]
third_person: [he, she, they, him, her, them, hes, shes, theyre, his, their]
negation: [not, "no", never, dont, doesnt, didnt, wont, wouldnt, shouldnt, isnt, arent, aint, cant, nobody, stop]
# What may stand between a verb and its object, or a subject and its description.
filler: [
  a, an, the, that, this, those, these, all, every, some, such, so, am, is, are, r, was, were, be, being, really,
  just, very, even, total, complete, damn, fucking, fuckin, little, big, enemy, both, to, gonna, will, should,
  must, needs, need, has, can, go, ever,
]
pointing: [that, those, enemy]
violence: [
  kill|kills|killing|killed, murder|murders|murdering|murdered, slaughter*, destroy*, shoot|shooting, stab|stabbing,
  burn|burning, nuke|nuking, bomb|bombing, wipe out~, exterminate, execute, behead, hang, gas, strangle, torture,
  hunt down~, beat up~, smash, crush, annihilate, butcher, massacre, blow up, hurt, slay, gut, drown, death to,
  hate, purge,
]
# Said of the one who is to suffer, who stands before it.
dying: [die|dies, dead, burn, suffer]
goading: [
  kys|kyss, kill|kil|hang|neck|rope|off|unalive|drown|gas yourself|urself|yourselves|yoself,
  kill|kil|hang|neck|off|unalive your|ur|you self|selves, killyourself, go|commit suicide,
  end your|ur own life, go|just|please|should end your|ur life, slit|cut your|ur wrists|wrist, drink some~ bleach,
]
death_wish: [
  hope|wish you|u get~ die|cancer, hope|wish your|ur whole~ family|mom|mum|mother|dad|kids gets|get~ die|dies|cancer,
  go die, die of|from|on cancer, get cancer, die in a~ fire,
]
self_harm: [
  want|wanna|wanted|going|gonna|about|ready|planning|tried|plan|decided|urge to~ just|fucking|finally~
    kill|hang|hurt|cut|off|unalive|end|harm myself,
  ill|will|should|might|gonna just|probably~ kill|hang|cut|off|unalive myself,
  thinking|thought|think|thoughts about|of killing|hanging|hurting|cutting|ending myself,
  thinking|thought|think|thoughts about|of suicide, im|been|started|keep cutting|hurting|harming myself,
  i just|really|honestly~ want|wanna to~ die, i wish i was|were dead, im|am|feel|feeling|been so|really~ suicidal,
  end|ending|take|taking my own~ life, want|wanna|going|gonna to~ end it all, wanna|gonna|to|will|ill|should kms,
  i dont want|wanna to~ live|exist anymore, i dont want|wanna to~ be alive, better off without me,
]
# What takes a sentence out of the game.
real_life: [
  irl, real life|world, family|families, mom|mum|mother, dad|father, parents, sister|brother, wife|husband,
  girlfriend|boyfriend, kids|children|daughter|son, your|ur|his|her|their house|home|door|street|dog|cat|work|job,
  school, address, where you|u|he|she|they live|lives|sleep|work, your|ur sleep, in person, cancer, rape*, dox*,
  swat*,
]
reporting: [
  he|she|they|someone|somebody|guy|dude|player|kid|people|who|@user|user|member just|keeps|kept|literally|was|is~
    said|says|saying|told|tells|telling|wrote|typed|called|calls|calling|sent|posted|posting|threatened|threatening,
  got|get|was|been|being called|told, called|calling|calls|told|telling|threatened|threatening|dmed|messaged me|us,
  report|reported|reporting|banned|muted him|her|them|someone~ for saying|typing|posting|telling|calling,
]
# Hurled at people far more often than they are professed.
political_names: [
  nazi|nazis, fascist*, hitler, adolf, putin, stalin, commie|commies, communist*, terrorist*|terorist*, taliban,
]
# Codes and slogans with no everyday meaning.
slogans: [
  sieg|seig heil, heil|hail hitler, white power, blood and soil, day of the rope, rahowa, 6mwe, fourteen words,
  race war now, "14 88", fellow aryans,
]
advocacy: [
  heil, sieg, hail, join|joining, recruit*, right, hero|heroes, glory, praise, long live, proud*, support, rise,
  nothing wrong, finish*, movement, brothers, reich, we, us, our, race, war,
]
