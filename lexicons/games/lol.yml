# Game terms for League of Legends. An item is a term, or a list of a term and its aliases.
name: League of Legends
terms:
  champions: [
    [aurelion sol, asol], [alistar, ali], [blitzcrank, blitz], [caitlyn, cait], [cassiopeia, cassio, cass],
    [cho'gath, chogath, cho], [dr. mundo, mundo, dr mundo], [evelynn, eve], [fiddlesticks, fiddle],
    [gangplank, gp], [hecarim, heca], [heimerdinger, heimer], [jarvan iv, jarvan, j4], [kai'sa, kaisa],
    [kassadin, kassa], [katarina, kata], [kha'zix, khazix, kha], [kog'maw, kogmaw, kog], [lee sin, lee],
    [lissandra, liss], [malphite, malph], [malzahar, malz], [master yi, yi], miss fortune,
    [mordekaiser, morde], [morgana, morg], [nautilus, naut], [nidalee, nida], [nocturne, noc],
    ["nunu & willump", nunu], [orianna, ori], [pantheon, panth], [rek'sai, reksai], [renekton, renek],
    [sejuani, sej], [shyvana, shyv], [soraka, raka], [tahm kench, tahm, kench], [tristana, trist],
    [tryndamere, trynd, trynda], twisted fate, [vel'koz, velkoz], [vladimir, vlad], [volibear, voli],
    [warwick, ww], [xin zhao, xin], [yasuo, yas], rell, viego, gwen, akshan, vex, zeri,
    [renata glasc, renata], [bel'veth, belveth], nilah, [k'sante, ksante], milio, naafiri, briar, hwei,
    smolder, aurora, ambessa, mel, yunara, zaahen, aatrox, ahri, akali, amumu, anivia, annie, aphelios, ashe,
    azir, bard, brand, braum, camille, corki, darius, diana, draven, ekko, elise, ezreal, fiora, fizz, galio,
    garen, gnar, gragas, graves, illaoi, irelia, ivern, janna, jax, jayce, jhin, jinx, kalista, karma,
    karthus, kayle, kayn, kennen, kindred, kled, leblanc, leona, lillia, lucian, lulu, lux, maokai, wukong,
    nami, nasus, neeko, olaf, ornn, poppy, pyke, qiyana, quinn, rakan, rammus, rengar, riven, rumble, ryze,
    samira, senna, seraphine, sett, shaco, shen, singed, sion, sivir, skarner, sona, swain, sylas, syndra,
    taliyah, talon, taric, teemo, thresh, trundle, twitch, udyr, urgot, varus, vayne, veigar, vi, viktor,
    xayah, xerath, yone, yorick, yuumi, zac, zed, ziggs, zilean, zoe, zyra,
  ]
  objectives: [
    [baron nashor, baron, nashor, nash], [dragon, drake, drakes], [elder dragon, elder], dragon soul,
    infernal drake, ocean drake, mountain drake, cloud drake, hextech drake, chemtech drake,
    [rift herald, herald], [voidgrubs, grubs], atakhan, [turret, turrets, tower, towers], [inhibitor, inhib],
    nexus, blue buff, red buff, [scuttle crab, scuttle], gromp, krugs, raptors, wolves, [minion, minions],
    cannon minion, super minions, tibbers,
  ]
  items: [
    infinity edge, [zhonya's hourglass, zhonyas, zhonya], [rabadon's deathcap, deathcap, rabadons],
    [blade of the ruined king, botrk, bork], guardian angel, [trinity force, triforce], thornmail,
    [warmog's armor, warmogs], heartsteel, kraken slayer, bloodthirster, black cleaver,
    [liandry's torment, liandrys], [mejai's soulstealer, mejais], [sunfire aegis, sunfire], sheen,
    doran's blade, doran's ring, doran's shield, [control ward, pink ward], [oracle lens, sweeper],
    [quicksilver sash, qss],
  ]
  locations: [
    [summoner's rift, rift], howling abyss, [top lane, toplane], [mid lane, midlane, mid],
    [bot lane, botlane], jungle, river, tribush, baron pit, dragon pit, fountain,
  ]
  mechanics: [
    flash, ignite, smite, [teleport, tp], exhaust, cleanse, recall, [gank, ganks, ganking], leash, invade,
    tower dive, [split push, splitpush], backdoor, wave clear, last hit, cs, [ward, wards], vision score,
    [ult, ulti], skillshot, [crowd control, cc], [pentakill, penta], [quadra kill, quadra], first blood,
    shutdown, teamfight, aram, urf, [solo queue, soloq], flex queue, champ select, autofill, lp, elo,
    league of legends, riot games,
  ]
  roles: [
    [jungler, junglers, jg, jgl, jungla], [support, supports, supp], [adc, ad carry, marksman],
    [toplaner, top laner], [midlaner, mid laner], [botlaner, bot laner], laner, tank, bruiser, assassin, mage,
    enchanter, fighter, carry, summoner, [one trick, otp],
  ]
ambiguous: [
  ali, alistar, annie, ashe, assassin, aurora, bard, baron, brand, briar, bruiser, cait, caitlyn, camille,
  carry, cass, cassio, cho, darius, diana, dragon, drake, draven, elder, elise, eve, evelynn, ezreal, fighter,
  fiora, garen, graves, gwen, herald, irelia, janna, jax, jayce, jinx, kaisa, kalista, karma, kata, katarina,
  kayle, kayn, kindred, lee, leona, lillia, liss, lissandra, lucian, lulu, lux, mage, marksman, mel, milio,
  minion, minions, morgana, nami, nash, nida, nilah, olaf, ori, orianna, poppy, quinn, rakan, renata, samira,
  senna, seraphine, shen, sion, sona, support, supports, sylas, taliyah, talon, tank, tristana, vi, viktor,
  vlad, vladimir, ward, warwick, wolves, xin, yas, yasuo, yi, yorick, zac, zed, zoe,
]
