# Hungarian swearing, insults, slurs and neutral identity words. A trailing * matches any ending.
language: Hungarian
family: Uralic
profanity: [
  bazdmeg, bazmeg, baszdmeg, bazd meg, baszd, kibasz*, elbasz*, megbasz*, kurva, kurvára, fasz, faszom, faszt,
  faszba, picsa, picsába, picsaba, szar, szart, szaros, geci, gecis, anyád, anyad, kurva anyád, szopd le,
  kussolj, kapd be, rohadt, baszni, baszom, basszus, bassza, baszki, baszott,
]
insults: [
  faszfej*, faszszopó*, faszszopo*, faszkalap*, seggfej*, szarházi*, szarhazi*, hülye, hülyék, hulye, idióta,
  idióták, barom, barmok, köcsög*, kocsog*, gecik, kurvák, ribanc*, rohadék*, rohadek*, balfasz*, nyomorék*,
  nyomorek*, tetű, bunkó, agyhalott,
]
slurs: [
  buzik, buzeráns*, köcsögbuzi, bibsi, biboldó*, cigó, cigók, büdös cigány,
]
ambiguous_slurs: [
  néger, négerek, homokos, ratyi, oláh, tót, tótok, fogyatékos, kripli, buzi,
]
identity: [
  nő, nők, férfi, férfiak, muszlim, muszlimok, zsidó, zsidók, keresztény, keresztények, melegek, leszbikus,
  leszbikusok, transznemű*, magyar, magyarok, román, románok, szlovák, szlovákok, ukrán, ukránok, orosz,
  oroszok, cigány, cigányok, romák, menekült, menekültek, bevándorló, bevándorlók,
]
