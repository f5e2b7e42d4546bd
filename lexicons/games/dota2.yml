# Game terms for Dota 2. An item is a term, or a list of a term and its aliases.
name: Dota 2
terms:
  heroes: [
    [anti-mage, antimage], ancient apparition, bloodseeker, [bounty hunter, bh], brewmaster,
    [bristleback, bristle], [broodmother, brood], [centaur warrunner, centaur], [chaos knight, ck], clockwerk,
    [crystal maiden, cm, rylai], [dark willow, willow], death prophet, [dragon knight, dk],
    [drow ranger, drow], [earthshaker, shaker], [ember spirit, ember], [enchantress, ench],
    [faceless void, void], [gyrocopter, gyro], [invoker, voker, инвокер], [juggernaut, jugg, jug],
    [keeper of the light, kotl], [legion commander, lc, legion], [leshrac, lesh], [lifestealer, naix],
    lone druid, magnus, [medusa, dusa], [mirana, potm], [monkey king, mk], [morphling, morph],
    [naga siren, naga], [nature's prophet, furion, natures prophet], [necrophos, necro], night stalker,
    [nyx assassin, nyx], [ogre magi, ogre], [omniknight, omni], [outworld destroyer, outworld devourer],
    [pangolier, pango], [phantom assassin, pa, mortred], phantom lancer, primal beast, [pudge, пудж],
    [queen of pain, qop], sand king, [shadow fiend, sf, nevermore], [shadow shaman, rhasta],
    [skywrath mage, skywrath], snapfire, spectre, [spirit breaker, bara], [storm spirit, storm],
    [templar assassin, lanaya], [terrorblade, tb], [tidehunter, tide], [timbersaw, timber],
    [treant protector, treant], [troll warlord, troll], underlord, [vengeful spirit, venge],
    [venomancer, veno], [windranger, windrunner, wr], [winter wyvern, wyvern], [witch doctor, wd],
    [wraith king, wk], [io, wisp], [alchemist, alch], [abaddon, abba], batrider, dawnbreaker,
    [techies, течис], axe, bane, puck, razor, sven, tiny, zeus, kunkka, lina, lion, slardar, lich, riki,
    enigma, tinker, sniper, warlock, beastmaster, pugna, viper, luna, dazzle, dark seer, clinkz, huskar,
    weaver, jakiro, chen, doom, ursa, silencer, lycan, shadow demon, meepo, undying, rubick, disruptor,
    visage, slark, tusk, elder titan, earth spirit, phoenix, oracle, arc warden, grimstroke, hoodwink,
    void spirit, mars, ring master, marci, muerta, kez, largo,
  ]
  items: [
    [black king bar, bkb], [blink dagger, blink, dagger], [aghanim's scepter, aghs, aghanim, scepter],
    [aghanim's shard, shard], [monkey king bar, mkb], [divine rapier, rapier], [hand of midas, midas],
    [battle fury, bfury, battlefury], [eul's scepter, euls], [scythe of vyse, hex, sheepstick],
    [linken's sphere, linkens], [manta style, manta], [heart of tarrasque, tarrasque], [desolator, deso],
    [power treads, treads], boots of travel, [town portal scroll, tp], [observer ward, obs],
    [sentry ward, sentry, sentries], smoke of deceit, dust of appearance, gem of true sight, aegis,
    [refresher orb, refresher], [mekansm, mek], [shiva's guard, shivas], [eye of skadi, skadi],
    [skull basher, basher], orchid, [glimmer cape, glimmer], [blade mail, blademail], [tango, tangos],
    [healing salve, salve], magic wand, magic stick, abyssal blade, aeon disk, aether lens, arcane blink,
    arcane boots, armlet of mordiggian, assault cuirass, bloodstone, bloodthorn, boots of bearing, bracer,
    buckler, butterfly, consecrated wraps, crella's crozier, crimson guard, crystalys, daedalus, dagon,
    diffusal blade, disperser, dragon lance, drum of endurance, echo sabre, essence distiller, eternal shroud,
    ethereal blade, eul's scepter of divinity, falcon blade, force staff, gleipnir, guardian greaves, harpoon,
    headdress, heaven's halberd, helm of the dominator, helm of the overlord, holy locket, hurricane pike,
    hydra's breath, kaya, kaya and sange, khanda, lotus orb, maelstrom, mage slayer, mask of madness,
    meteor hammer, mjollnir, moon shard, necronomicon, null talisman, nullifier, oblivion staff,
    octarine core, orb of corrosion, orchid malevolence, overwhelming blink, parasma, pavise, perseverance,
    phase boots, phylactery, pipe of insight, radiance, revenant's brooch, ring of basilius, rod of atos,
    sange, sange and yasha, satanic, shadow blade, silver edge, solar crest, soul booster, soul ring,
    specialist's array, spirit vessel, swift blink, tranquil boots, trident, urn of shadows, vanguard,
    veil of discord, vladmir's offering, wind waker, witch blade, wraith band, wraith pact, yasha,
    yasha and kaya,
  ]
  units: [
    [roshan, rosh, рошан], [creep, creeps, крипы], [mega creeps, megas], [courier, cour], tormentor, neutrals,
    ancients, catapult, [illusion, illusions], [tower, towers], [barracks, rax], [ancient, throne],
    spirit bear, golem, eidolons, spiderlings, tombstone,
  ]
  locations: [
    radiant, dire, fountain, [high ground, highground, hg], rosh pit, [safe lane, safelane],
    [off lane, offlane], [mid lane, mid], top lane, bot lane, jungle, river, triangle, secret shop, outpost,
    twin gate, lotus pool,
  ]
  mechanics: [
    [last hit, last hits], denies, buyback, glyph, [gank, ganks, ganking], [rune, runes], bounty rune,
    [ward, wards], deward, creep stack, creep pull, backdoor, split push, teamfight, [ult, ulti], stun,
    [chrono, chronosphere], black hole, ravage, echo slam, hook, sunstrike, omnislash, laguna blade,
    finger of death, duel, rampage, ultra kill, first blood, mmr, gpm, xpm, net worth,
    [low priority, low prio], behavior score, turbo, all pick, captains mode, [dota, dota 2, dota2],
  ]
  roles: [
    [carry, carries, hard carry, керри], [support, supports, supp, hard support, саппорт],
    [midlaner, mider, мидер], offlaner, safelaner, roamer, jungler, initiator, nuker, pusher, disabler,
    [core, cores], [pos 1, pos1], [pos 2, pos2], [pos 3, pos3], [pos 4, pos4], [pos 5, pos5],
  ]
ambiguous: [
  abba, alchemist, ancient, ancients, axe, bane, bara, bounty hunter, brood, carries, carry, centaur, chen,
  courier, creep, creeps, ember, enchantress, golem, hoodwink, initiator, jug, kez, legion, lich, lina, lion,
  luna, magnus, marci, mars, medusa, monkey king, naga, necro, neutrals, night stalker, ogre, oracle, phoenix,
  puck, pudge, pusher, riki, roamer, silencer, slark, sniper, spectre, storm, support, supports, sven,
  techies, tinker, tiny, tormentor, troll, ursa, viper, ward, warlock, weaver, willow, witch doctor, zeus,
]
