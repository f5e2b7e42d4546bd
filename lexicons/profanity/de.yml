# German swearing, insults, slurs and neutral identity words. A trailing * matches any ending.
language: German
family: Germanic
profanity: [
  scheiße, scheisse, scheiß, scheiss, beschissen*, kacke, verdammt, verdammte, verfickt*, fick, ficken, fickt,
  gefickt, fick dich, arsch, leck mich, verpiss*, halts maul, halt die fresse, fresse,
]
insults: [
  arschloch*, arschlöcher, hurensohn*, hurensöhne, hure, huren, nutte, nutten, schlampe, schlampen, fotze,
  fotzen, wichser*, wixxer, wixer, idiot, idioten, vollidiot*, trottel, volltrottel, deppen, vollpfosten,
  dumm, dumme, dummer, dummkopf, schwachkopf, blödmann, penner, pisser, missgeburt*, drecksau, mistkerl,
  miststück, abschaum, versager, hirnlos*,
]
slurs: [
  neger, negern, schwuchtel*, judensau, saujude*, drecksjude*, kameltreiber*, ziegenficker*, kümmeltürke*,
  schlitzauge*, polacke, polacken, untermensch*,
]
ambiguous_slurs: [
  kanake, kanaken, kanacke, zigeuner*, transe, transen, tunte, tunten, kampflesbe*, spast, spasti, spacko,
  mongo, mongos, krüppel, itaker,
]
identity: [
  frau, frauen, mann, männer, muslim, muslime, moslem, moslems, jude, juden, christen, schwul, schwule,
  schwuler, lesbe, lesben, transperson, transpersonen, türke, türken, araber, russe, russen, ukrainer, polen,
  deutsche, deutscher, schwarze, afrikaner, sinti, ausländer, flüchtling, flüchtlinge, migrant, migranten,
  behinderte,
]
