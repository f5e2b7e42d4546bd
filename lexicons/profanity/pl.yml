# Polish swearing, insults, slurs and neutral identity words. A trailing * matches any ending.
language: Polish
family: West Slavic
profanity: [
  kurwa, kurwą, kurwe, kurwę, wkurw*, chuj, chuja, chujow*, chujni*, huj, jebac, jebać, jebie, jeban*, wyjeb*,
  rozjeb*, pierdol*, spierdal*, wypierdal*, zapierdal*, napierdal*, gówn*, gowno, dupa, dupy, dupie,
  zamknij ryj, zamknij morde, zajebie, zajebię,
]
insults: [
  kurwy, kurwo, skurwysyn*, skurwiel*, chuju, chuje, zjeb*, pojeb*, debil, debile, debilu, debili, debilem,
  idiota, idioto, idioci, idioty, idiotka, kretyn*, głupek, glupek, dureń, matoł*, frajer, frajerze, frajerzy,
  śmieciu, smieciu, szmato, szmata, dziwka, dziwko, cipa, cipy, cipo, pizda, pizdo, pizdy, cwel*, gnoju,
  gnojek, ścierwo, baranie, kutas, kutasie, kutasy, smiecie,
]
slurs: [
  ciapaty, ciapaci, ciapatych, żydek, żydki, pedzio, kacap*, czarnuch, czarnuchu, czarnuchy, czarnuchów,
]
ambiguous_slurs: [
  pedał, pedały, pedale, ciota, cioty, cioto, lesba, lesby, murzyn, murzyni, szwab, szwaby, rusek, ruscy,
  żółtek, cygan, cyganie, parchy, żydostwo,
]
identity: [
  kobieta, kobiety, mężczyzna, mężczyźni, muzułmanin, muzułmanie, żyd, żydzi, katolik, katolicy, gej, geje,
  lesbijka, lesbijki, transpłciow*, polak, polacy, ukrainiec, ukraińcy, rosjanin, rosjanie, niemiec, niemcy,
  romowie, czarnoskór*, uchodźca, uchodźcy, imigrant, imigranci, niepełnosprawn*,
]
