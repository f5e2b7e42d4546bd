# Game terms for tactical shooters. An item is a term, or a list of a term and its aliases.
name: Counter-Strike, Valorant and Rainbow Six Siege
terms:
  weapons: [
    [ak-47, ak, ak47], [m4a4, m4], [m4a1-s, m4a1], awp, [desert eagle, deagle], glock, [usp-s, usp], p250,
    p2000, five-seven, [tec-9, tec9], cz75, [dual berettas, dualies], r8 revolver, [mac-10, mac10], mp9, mp7,
    mp5, [ump-45, ump], p90, [pp-bizon, bizon], famas, galil, aug, [sg 553, krieg], [ssg 08, ssg], scar-20,
    g3sg1, negev, m249, nova, xm1014, mag-7, sawed-off, zeus, karambit, vandal, phantom, operator, marshal,
    outlaw, sheriff, ghost, frenzy, shorty, stinger, spectre, bucky, judge, bulldog, guardian, ares, odin,
    smg-11, r4-c, shotgun, smg, lmg,
  ]
  utility: [
    [flashbang, flash, flashes], [smoke, smokes], [molotov, molly], incendiary,
    [he grenade, grenade, nade, nades], decoy, defuse kit, defuser, kevlar, c4, bomb, spike, claymore,
    nitro cell, breach charge, [drone, drones], tripwire, barbed wire, reinforcement,
  ]
  maps: [
    [dust 2, dust2, dust ii], mirage, inferno, nuke, overpass, vertigo, ancient, anubis, train, cache,
    cobblestone, ascent, bind, haven, split, icebox, breeze, fracture, pearl, lotus, sunset, abyss, corrode,
    clubhouse, chalet, coastline, consulate, kafe, oregon, villa, kanal, skyscraper, theme park, outback,
    nighthaven labs, emerald plains,
  ]
  callouts: [
    b site, bombsite, b main, mid, catwalk, connector, banana, apps, palace, ramp, pit, heaven, hookah,
    tunnels, double doors, xbox, goose, jungle, ticket booth, squeaky, vents, rafters, ct spawn, t spawn,
    backsite, cubby, hatch,
  ]
  agents: [
    astra, breach, [brimstone, brim], chamber, clove, cypher, deadlock, fade, gekko, harbor, iso, jett,
    [kay/o, kayo], [killjoy, kj], neon, omen, phoenix, raze, reyna, sage, skye, sova, tejo, viper, vyse,
    waylay, yoru,
  ]
  operators: [
    sledge, thatcher, ash, thermite, twitch, [montagne, monty], glaz, fuze, blitz, mute, castle, pulse, doc,
    rook, kapkan, tachanka, [jäger, jager], bandit, buck, frost, blackbeard, [valkyrie, valk],
    [capitão, capitao], [caveira, cav], hibana, echo, jackal, mira, ying, lesion, zofia, ela, dokkaebi, vigil,
    lion, finka, maestro, alibi, maverick, clash, nomad, kaid, gridlock, mozzie, [nøkk, nokk], warden, amaru,
    goyo, kali, wamai, iana, oryx, melusi, aruni, flores, thunderbird, osa, thorn, azami, grim, solis, brava,
    fenrir, tubarão, deimos, skopós,
  ]
  mechanics: [
    ace, clutch, eco, force buy, full buy, pistol round, headshot, one tap, wallbang, prefire,
    [peek, peeking], [spawn peek, spawnpeek], spray, recoil, crosshair, flick, [no scope, noscope],
    quickscope, [bunny hop, bhop], defuse, ninja defuse, plant, post plant, retake, rotate, trade kill,
    lineup, teamkill, hitbox, hitreg, tick rate, [hostage, hostages], faceit, premier, vac,
    [counter-strike, csgo, cs2], [valorant, valo], [rainbow six, r6],
  ]
  roles: [
    awper, rifler, [entry fragger, entry], lurker, igl, anchor, roamer, [duelist, duelists], sentinel,
    controller, initiator, hard breacher, sniper, [attacker, attackers], [defender, defenders],
    [terrorist, terrorists], [counter-terrorist, counter-terrorists, ct, cts], top fragger, bottom fragger,
  ]
ambiguous: [
  ace, amaru, anchor, ancient, ares, ash, astra, attacker, attackers, banana, bandit, buck, bucky, bulldog,
  controller, counter-terrorist, counter-terrorists, defender, defenders, doc, drone, drones, ela, flores,
  ghost, goose, guardian, hostage, hostages, iana, initiator, jackal, jager, jett, judge, jäger, kaid, kali,
  lion, lurker, maestro, marshal, maverick, mira, molly, monty, mute, nomad, nova, odin, operator, outlaw,
  pearl, phoenix, reyna, roamer, rook, sage, sheriff, shorty, skye, sniper, sova, spectre, spike, terrorist,
  terrorists, thatcher, valkyrie, vandal, viper, warden, ying, zeus, zofia,
]
