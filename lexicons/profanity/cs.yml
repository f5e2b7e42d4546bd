# Czech swearing, insults, slurs and neutral identity words. A trailing * matches any ending.
language: Czech
family: West Slavic
profanity: [
  kurva, do prdele, prdel, prdeli, hovno, hovna, sračk*, srát, nasrat, posran*, zasran*, zkurven*, mrdat,
  mrdám, jebat, jebem, jebe, do píči, do pici, píča, piča, drž hubu, drz hubu, polib mi prdel, jbmnt,
]
insults: [
  kokot*, debil, debile, debilové, debilove, debilní, idiot, idioti, idiote, kretén*, kreten*, blbec, blbče,
  blbci, hlupák*, pitomec, pitomče, čurák*, curak*, zmrd*, mrdka, mrdky, mrdko, hajzl*, kunda, kundo, kundy,
  píčo, kurvy, kurvo, zkurvysyn*, děvka, děvko, svině, sráč*, dement, magor, magoři, retardi, debilcino,
]
slurs: [
  buzerant*, buzna, buzny, buzno, negři, cigoš*, židák*, čobol*,
]
ambiguous_slurs: [
  negr, teplouš*, cikán, cikáni, rákosník, rákosníci, skopčák*, rusák*, přičmoud*, mrzák*,
]
identity: [
  žena, ženy, muž, muži, muslim, muslimové, žid, židé, křesťan, křesťané, gay, gayové, lesbička, lesbičky,
  čech, češi, slovák, slováci, ukrajinec, ukrajinci, rusové, němec, němci, romové, vietnamec, vietnamci,
  černoch, černoši, uprchlík, uprchlíci,
]
