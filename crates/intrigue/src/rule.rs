//! Every rule's id, and its explanation in our own words. `veilkeep rules` and the docs' reference both print this.

veilkeep_engine::rules! {
    SCENE_OMENS = "scene.omens" {
        Subsystem "The GM can foreshadow an encounter with a line that suits the spirit's element and the place. \
            `omen` draws one of Veilkeep's own, or one from a pack."
    }
    SCENE_START = "scene.start" {
        Subsystem "An encounter opens in conversation, behind a veil, or out of the Commune with the Spirits \
            ritual. The scene's `start` says which."
    }
    SCENE_VEILED = "scene.veiled" {
        Subsystem "The players may not know at first that they face a spirit, and finding that out comes before \
            anything else."
        Ruling "That first objective has the spirit's vigilance as its difficulty. Until it completes or the GM \
            lifts the veil, the spirit goes by its guise, and mortals cannot use Entice, Compel, the new opportunities \
            or the five mortal objectives."
    }
    SCENE_COMMUNE = "scene.commune" {
        Subsystem "A successful ritual opens the intrigue instead of doing what it usually does."
        Base "It is a TN 1 Theology check in the spirit's element, or in Void for the dead. A failure opens \
            nothing."
    }
    SCENE_COMPLICATIONS = "scene.complications" {
        Subsystem "The GM can bring in a third party with an aim of its own, before or during play. Six are ready: \
            a rival spirit, frightened locals, a grasping headman, a naive petitioner, a kansen and a sham exorcist."
        Ruling "Their numbers are stand-ins."
    }
    SCENE_END = "scene.end" {
        Base "The GM ends the scene. Strife above half composure, rounded up, drops to that half. Centered and all \
            scene-long modifiers end. Pacts, curses, Taint, possession, sealed objects and spent items stay as they \
            are."
    }
    STATS_DERIVED = "stats.derived" {
        Base "Composure is twice Earth plus Water, and endurance twice Earth plus Fire. Focus is Air plus Fire. \
            Vigilance is half of Air plus Water, rounded up. A number in the profile replaces its formula, and \
            composure may be unlimited."
    }
    STATS_GROUPS = "stats.groups" {
        Base "An NPC rolls a group's rank for each skill in it. Artisan: aesthetics, composition, design, \
            smithing. Martial: fitness, melee, ranged, unarmed, meditation, tactics. Scholar: culture, government, \
            medicine, sentiment, theology. Social: command, courtesy, games, performance. Trade: commerce, labor, \
            seafaring, skulduggery, survival."
    }
    STATS_VOID = "stats.void" {
        Base "A character starts with half their Void ring in Void points, rounded up, and never holds more than \
            the ring. Minions have none. One is gained by failing under an adversity, or when the GM keeps a TN \
            secret."
    }
    STRIFE_COMPROMISED = "strife.compromised" {
        Base "Someone with more strife than composure is Compromised. Their vigilance counts as 1, and they cannot \
            keep any die that shows strife, even a bonus die, even in Void stance. They may keep nothing at all."
    }
    STRIFE_UNMASK = "strife.unmask" {
        Base "Once a scene, a Compromised character can unmask, which takes their strife to 0."
    }
    CHECK_POOL = "check.pool" {
        Base "A check rolls a ring die for each point of the ring and a skill die for each rank. A Void point adds \
            a ring die and a keep. So does each helper, with a skill die instead if they have a rank. A helper can \
            take 1 strife to cancel one kept `t`."
    }
    CHECK_REROLL = "check.reroll" {
        Base "Rerolls come before keeping. A distinction allows two. An adversity forces two dice that show \
            successes to be rolled again, of the roller's choice. With both, neither applies. After the check a \
            passion removes 3 strife and an anxiety adds 3. The table decides when a trait applies."
        Ruling "An adversity's rerolls come first. All other rerolls are then made together, once."
    }
    CHECK_KEEP = "check.keep" {
        Base "The roller keeps from one die up to as many as the ring's value."
    }
    CHECK_EXPLODE = "check.explode" {
        Base "An explosive success earns a bonus die of its own kind only if it is kept. Bonus dice are rolled one \
            at a time, kept or dropped outside the keep limit, and never rerolled. They can explode in turn."
    }
    CHECK_RESOLVE = "check.resolve" {
        Base "Strife is taken first. Opportunities come next, whether or not the check succeeds, each option once \
            and only in the ring rolled. Successes come last: those over the TN are bonus successes, and those lacking \
            are the shortfall."
        Ruling "Opportunities left over can still be spent until someone acts again."
    }
    CHECK_TN = "check.tn" {
        Base "All modifiers are added up, and a total under 1 becomes 1. With several targets, the hardest sets \
            the TN."
    }
    CHECK_RESIST = "check.resist" {
        Base "A resist is rolled in the ring of the resister's stance, and gives strife and opportunities like any \
            check. A TN given for a named ring applies only in that stance."
    }
    CHECK_DEMEANOR = "check.demeanor" {
        Base "An NPC's demeanor moves the TN of Social checks against them, according to the ring rolled. It has \
            no effect on Theology, or on the NPC's own checks."
    }
    CHECK_SACRED = "check.sacred" {
        Base "A spirit's Scheme check is 1 harder against someone who carries anything Sacred, however many such \
            items they have."
    }
    CHECK_OPPORTUNITIES = "check.opportunities" {
        Base "In any ring: `strife` removes this check's strife one for one, and `assist` (2) helps another's next \
            check with the same skill. For 1 each: Air can `read` a demeanor and strife; Earth can `soothe` 2 strife \
            from another; Fire can `provoke` 2 in another; Water can `relax` 2 of one's own; Void can `attune`, for TN \
            -1 on one's next check in another ring. On Social checks, for 1 each: Earth can `hinder` and Fire can \
            `spur` another's next Social check by 1; Water's `flow` adds a kept `o` die to one's own next; Void can \
            `probe` someone's objective. Anything else is a `note`."
    }
    CHECK_CONDITIONS = "check.conditions" {
        Base "Scheme checks are 2 harder while Dazed and 3 harder while Silenced. Afflicted makes vigilance 1. \
            Emboldened can be used once to keep an extra die for 1 fatigue. Meditation and Theology in a ring are 1 \
            easier on ground Hallowed to it, and 1 harder where it is Imbalanced."
    }
    ROUND_INITIATIVE = "round.initiative" {
        Base "Initiative is focus, or vigilance for the unprepared. Once a scene a TN 1 Sentiment check adds 1 and \
            its bonus successes, and its ring becomes the stance. Ties go to lower honor, then to players."
    }
    ROUND_ONE_ACTION = "round.one-action" {
        Base "Each character has one action a round and takes it whenever they like, or passes. Initiative is only \
            a suggestion of who goes next."
    }
    ROUND_STANCE = "round.stance" {
        Base "A stance is chosen before acting, lasts until that character's next turn, and is the ring of their \
            checks."
        Ruling "Someone with no stance in the scene file starts in their highest ring."
    }
    STANCE_AIR = "stance.air" {
        Base "In Air stance, Scheme checks against you are 1 harder. For a player character of school rank 4 or \
            more they are 2 harder."
    }
    STANCE_EARTH = "stance.earth" {
        Base "In Earth stance, opportunities from another's Scheme check cannot give you a condition."
    }
    STANCE_FIRE = "stance.fire" {
        Base "In Fire stance, each `t` kept on a check that succeeds is a bonus success. It does not count toward \
            the TN."
    }
    STANCE_WATER = "stance.water" {
        Base "Water stance gives a second action, if one of the two needs no check and they have no type in \
            common. Persuade goes with Calming Breath, but not with Assist."
    }
    STANCE_VOID = "stance.void" {
        Base "In Void stance, kept `t` gives no strife."
    }
    ROUND_END = "round.end" {
        Subsystem "Objectives complete only when a round ends."
        Ruling "All are tested together, on the numbers at that moment. Outcomes then follow by larger momentum, \
            and next by the best pursuer's initiative. An objective fails if an earlier outcome has made it \
            impossible. Nothing else is played until the round's questions are answered."
    }
    OBJECTIVE_MOMENTUM = "objective.momentum" {
        Base "An objective has one pool of momentum, and is reached when that equals or passes its difficulty."
        Ruling "Each pursuer's share is recorded, and the pool never goes below 0. Whatever a character earns goes \
            to the one objective that they pursue, whoever the action was aimed at. If they switch, their momentum \
            stays behind."
    }
    OBJECTIVE_LIVE = "objective.live" {
        Ruling "A difficulty follows the present numbers, so it moves when focus or vigilance does."
    }
    OBJECTIVE_WHO = "objective.who" {
        Subsystem "Pact, Dispel, Invoke, Placate and Seal are pursued by mortals against a spirit. Curse, Awe, \
            Possession and Offering are pursued by spirits."
        Ruling "Core and custom objectives are open to all. Any mortal can Seal. A spirit that wants a pact of its \
            own takes a custom objective."
    }
    OBJECTIVE_CORE = "objective.core" {
        Base "Appeal needs the target's focus; between rival Appeals, more momentum wins, then higher status. \
            Discern needs the target's vigilance and reveals up to three facts. Discredit takes no momentum, and \
            completes when its target is Compromised. Rumor needs the vigilance of the highest-status person present, \
            takes a new listener for each check, and dies after two failures in a row. A custom objective has the GM's \
            number and text. Any objective fails when its target leaves, or its last pursuer."
    }
    PACT_DIFFICULTY = "pact.difficulty" {
        Subsystem "A pact takes the spirit's focus, a conflict rank and 2."
        Ruling "We add the 2 to whichever rank is higher. With the house rule `pact_combat_plus_two`, it is added \
            to the combat rank before the two are compared."
    }
    PACT_OUTCOME = "pact.outcome" {
        Subsystem "The spirit binds itself to a pact, and is freed from it if a mortal breaks it."
        Base "The GM gives it terms, such as defence, offerings, taboos or tasks, and a domain. The players choose \
            one narrative boon and one mechanical boon."
    }
    PACT_BOONS = "pact.boons" {
        Base "Boons work inside the domain while the pact stands. Clarity starts each scene Centered, and Courage \
            starts it Emboldened. Energetic Recovery removes the spirit's Fire in strife and fatigue when a scene \
            ends. Four give rerolls: Permanence its Water, resisting an Otherworldly being; Purity its Earth, \
            resisting a Tainted one; Restoration its Void, when healing; Skillful Hands its Air, on Artisan checks. \
            The narrative boons are Fortunate Finding, Gentle Rains, Good Health, Inspiration, Plenty, Quiet Stars, \
            Safe Harbor, or the table's own."
        Ruling "A scene is inside the domain when its `domain` is the pact's. A pact with no domain reaches \
            everywhere."
    }
    DISPEL_DIFFICULTY = "dispel.difficulty" {
        Subsystem "Driving out a possessing spirit takes its focus plus its intrigue rank, and vigilance as well \
            if the host is one of the pursuers."
        Ruling "We use the spirit's vigilance. With the house rule `dispel_host_vigilance`, it is the host's."
    }
    DISPEL_OUTCOME = "dispel.outcome" {
        Subsystem "The host is no longer Possessed. The GM has the spirit flee to a spirit realm or take physical \
            form. It cannot flee past a Threshold Barrier."
    }
    INVOKE_DIFFICULTY = "invoke.difficulty" {
        Subsystem "Asking a spirit for an invocation takes its intrigue rank plus the invocation's rank. For more \
            than any invocation can do, add 6 instead."
    }
    INVOKE_ABLE = "invoke.able" {
        Subsystem "A spirit can perform invocations ranked below its higher conflict rank, while at its place of \
            power. The GM may hold it to its own elements, and judges miracles. It says beforehand if it cannot."
        Ruling "A spirit is at its place of power unless the scene says otherwise, and one that has elements keeps to \
            them. The GM can waive any of these limits."
    }
    INVOKE_MAHO = "invoke.maho" {
        Subsystem "If the GM allows it, a Tainted spirit can be asked for mahō. The price is the Taint of that \
            technique's ring."
        Ruling "The first pursuer pays it, when the objective completes."
    }
    INVOKE_OUTCOME = "invoke.outcome" {
        Subsystem "The spirit performs the invocation with its own profile. Where the request is unclear it means \
            well, unless this is mahō, when it means harm."
    }
    PLACATE_DIFFICULTY = "placate.difficulty" {
        Subsystem "Calming a spirit takes its focus plus its combat rank. The GM may allow it in a duel or \
            skirmish, to take the spirit out of the fight."
    }
    PLACATE_OUTCOME = "placate.outcome" {
        Subsystem "The spirit breaks off any physical attack, and the GM may give it a social objective. Its focus \
            is 1 for the rest of the scene."
    }
    SEAL_DIFFICULTY = "seal.difficulty" {
        Subsystem "Sealing a spirit takes its focus plus twice its intrigue rank."
    }
    SEAL_OUTCOME = "seal.outcome" {
        Subsystem "The pursuers can seal the spirit in the chosen object, or wait and build more momentum. The \
            object turns Sacred, or Unholy for a Tainted spirit. Only destroying it lets the spirit out."
        Ruling "The spirit leaves the scene. If the scene names no object, the first pursuer has a plain vessel."
    }
    SEAL_TALISMAN = "seal.talisman" {
        Subsystem "A pursuer who has the Way of Names and the spirit's true name can make the object a talisman."
        Base "Its Stability is the momentum over the difficulty, plus the maker's Design, less the spirit's \
            Scholar. It holds one invocation in the spirit's highest ring, of a rank up to that ring. Each damage \
            costs 1 Stability, and at 0 it breaks and frees the spirit."
        Ruling "Stability starts at 1 or more, and the object still turns Sacred or Unholy. Calling on it is a \
            Support action: Theology in its ring, at the invocation's TN."
    }
    CURSE_DIFFICULTY = "curse.difficulty" {
        Subsystem "A curse takes the target's focus plus their Theology."
    }
    CURSE_OUTCOME = "curse.outcome" {
        Subsystem "The target gains a disadvantage, the Curse of that spirit."
        Base "It is an adversity in a ring of the GM's choice, for good or for a time."
        Ruling "It applies to every check in that ring, unless the check says `uncursed`."
    }
    AWE_DIFFICULTY = "awe.difficulty" {
        Subsystem "Inspiring awe takes the target's vigilance plus their Meditation."
    }
    AWE_OUTCOME = "awe.outcome" {
        Subsystem "The target takes the spirit's higher conflict rank in strife. If that Compromises them, they \
            must leave or give in to a demand."
        Ruling "Void stance does not prevent it, and someone already Compromised faces no choice."
    }
    POSSESSION_DIFFICULTY = "possession.difficulty" {
        Subsystem "Possession takes twice the sum of the target's focus and Command."
        Ruling "A host may be willing, and then there is no contest."
    }
    POSSESSION_OUTCOME = "possession.outcome" {
        Subsystem "The target is Possessed, and the spirit's physical form is gone."
        Ruling "The spirit stays in the scene, inside its host, and goes where the host goes. It can hold several \
            hosts, and one goal, release or Dispel then covers them all."
    }
    POSSESSED_CONDITION = "possessed.condition" {
        Base "The spirit sets a goal. A host who ignores it for a scene takes 2 strife at its end, and one who is \
            Compromised must unmask and chase it. The host can roll the spirit's skill ranks. Possession ends when it \
            is dispelled, when the spirit lets go, or when a host who has given the goal a scene passes Meditation \
            (Void) against the spirit's focus."
    }
    OFFERING_REQUEST = "offering.request" {
        Subsystem "When a round ends, a spirit with any momentum can ask for an item whose rarity equals that \
            momentum."
        Ruling "Asking completes the objective. The spirit may wait instead."
    }
    OFFERING_GIVE = "offering.give" {
        Subsystem "An opponent who makes the offering adds its rarity to their own objective."
        Ruling "It takes no action, and a rarer item will do. The request stays open until the first gift meets \
            it. With no request open, nothing can be offered. An opponent is anyone who did not pursue the request, \
            and the gift counts at the next round's end."
    }
    PERSUADE_CHECK = "persuade.check" {
        Base "Persuade is a Scheme action: a Social check against the target's vigilance. It is 1 easier with \
            Command on a lower status rank, Courtesy on a higher one, or another skill on an equal, if both have a \
            status. The rank is the tens digit. Success earns 1 momentum, plus 1 for every two bonus successes."
    }
    ASSIST_ACTION = "assist.action" {
        Base "Assist is a Scheme and Support action with no check. It makes you a helper on someone's next action \
            check."
    }
    CALM_ACTION = "calm.action" {
        Base "Calming Breath is a Support action with no check. It removes 1 strife from someone with more than \
            half their composure."
    }
    TECHNIQUE_ACTION = "technique.action" {
        Subsystem "Shūji and unique actions can be used as the GM sees fit."
        Base "A technique is a check whose effects are momentum, strife, a timed change to a TN or attribute, a \
            condition, a kept die, rerolls, a Void point or a note."
    }
    COMPEL_WAY_OF_NAMES = "compel.way-of-names" {
        Subsystem "Nobody can Compel without the Way of Names."
    }
    COMPEL_TRUE_NAME = "compel.true-name" {
        Subsystem "You must have learned that spirit's true name."
    }
    COMPEL_STANCE = "compel.stance" {
        Subsystem "Compel is a Scheme action. It rolls Theology in Void, at TN 1."
        Base "It therefore needs Void stance."
    }
    COMPEL_EFFECT = "compel.effect" {
        Subsystem "A success earns 1 momentum, with nothing for bonus successes. The spirit then resists with \
            Meditation at TN 3, or TN 1 in Void stance, and its shortfall is added to that momentum. After a failed \
            Compel it does not roll."
    }
    COMPEL_RISING = "compel.rising" {
        Subsystem "Each time a spirit resists Compel, resisting gets 1 harder for the rest of the scene."
        Ruling "That holds in every ring and against anyone. With the house rule `compel_resets`, a failed resist \
            clears the increase."
    }
    ENTICE_CHECK = "entice.check" {
        Subsystem "Entice is a Scheme action that offers a spirit an item you hold. It is a Theology check against \
            the spirit's intrigue rank less the item's rarity."
    }
    ENTICE_EFFECT = "entice.effect" {
        Subsystem "On a success the spirit takes the item, and you earn 1 momentum, plus 1 for every two bonus \
            successes."
        Ruling "On a failure you keep it."
    }
    OPPORTUNITY_SCOPE = "opportunity.scope" {
        Ruling "The five new opportunities are open on any check aimed at a spirit, each in its own ring, if you \
            can pay. With the house rule `opportunities_on_entice_only`, they are open on Entice alone."
    }
    OPPORTUNITY_INSIGHT = "opportunity.insight" {
        Subsystem "`insight` (Air) tells you the spirit's domain, objective or pact terms. With the Way of Names \
            it can tell you the true name instead."
        Base "It costs 3."
    }
    OPPORTUNITY_ERODE = "opportunity.erode" {
        Subsystem "`erode` (Earth) takes 1 momentum from the spirit, and more for further opportunities."
        Base "The first point costs 1, and each one after it costs 2."
    }
    OPPORTUNITY_FOCUS = "opportunity.focus" {
        Subsystem "`focus` (Fire) raises your focus by 1 for the scene."
        Base "It costs 2."
        Ruling "It adds up over several checks."
    }
    OPPORTUNITY_EASE = "opportunity.ease" {
        Subsystem "`ease` (Water) makes your next check aimed at that spirit 1 easier."
        Base "It costs 2."
    }
    OPPORTUNITY_CENTER = "opportunity.center" {
        Subsystem "`center` (Void) makes you Centered."
        Base "It costs 1. On one later check in the scene, you can strike out up to two kept `t`."
    }
}
