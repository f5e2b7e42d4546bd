# Turkish swearing, insults, slurs and neutral identity words. A trailing * matches any ending.
language: Turkish
family: Turkic
profanity: [
  amk, amq, amına, amina koyim, amina koyayim, amını, siktir*, sikerim, sikeyim, sikiyim, sikim, sikik,
  siktim, sikicem, sikecem, hassiktir, yarrak*, yarrağ*, yarak, boktan, avradını, götünü, taşak*, lanet olsun,
  ananı sikeyim, anani sikeyim, ananın amı,
]
insults: [
  orospu*, oruspu*, oç, piç, piçler, pezevenk*, kahpe*, kaltak*, sürtük*, yavşak*, yavsak*, şerefsiz*,
  serefsiz*, amcık*, amcik*, göt, götveren*, gerizekalı*, gerizekali*, geri zekalı, salak, salaklar, aptal*,
  ahmak*, dangalak*, beyinsiz*, embesil*, haysiyetsiz*, gavat*, puşt, eşek, öküz, it oğlu it, ezik,
]
slurs: [
  ibne, ibneler, ibnesi, ermeni dölü, yunan dölü, yahudi dölü, rum tohumu, pis arap,
]
ambiguous_slurs: [
  gavur, gavurlar, zenci, zenciler, çingene, çingeneler, kıro, nonoş, dönme, kızılbaş, özürlü,
]
identity: [
  kadın, kadınlar, erkek, erkekler, müslüman, müslümanlar, yahudi, yahudiler, hristiyan, hristiyanlar, alevi,
  aleviler, eşcinsel, eşcinseller, lezbiyen, lezbiyenler, türk, türkler, kürt, kürtler, ermeni, ermeniler,
  arap, araplar, suriyeli, suriyeliler, yunanlılar, siyahi, siyahiler, mülteci, mülteciler, göçmen, göçmenler,
  engelli, engelliler,
]
