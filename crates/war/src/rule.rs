//! Every rule's id, and its explanation in our own words. `veilkeep rules` and the docs' reference both print this.

veilkeep_engine::rules! {
    EFFECT_WHO = "effect.who" {
        Subsystem "Effects are for Ministering Spirits alone."
        Base "A caster uses only the effects that they know, at their own Tier or below."
    }
    ALLOTMENT_CAP = "allotment.cap" {
        Subsystem "A caster's Allotments may add up to their Current Resolve and no more. Initiating, adding a \
            Target, shifting up and flexing up are refused past that. Resolve itself is not spent."
    }
    ALLOTMENT_COMPOUNDING = "allotment.compounding" {
        Subsystem "An Allotment written `a/b` is a for the first Target and b for each one after. No other effect \
            takes more than one chosen Target."
        Ruling "An area effect chooses no Targets, so it costs the first number however many it covers."
    }
    ALLOTMENT_VARIABLE = "allotment.variable" {
        Subsystem "An Allotment written `a-b` is whatever the caster picks in that range. They can flex it in \
            anyone's Activation, at no points and no Exertion."
        Ruling "While a Resist Check is owed, a flex waits for it like anything else that is not a response."
    }
    ALLOTMENT_LOWERED = "allotment.lowered" {
        Subsystem "When a Variable Allotment goes down, everyone under it makes a new Resist Check straight away. \
            Going up gives none."
        Ruling "That Check can free a Target, but deals no Wear and changes no amount."
    }
    ALLOTMENT_WINDOW = "allotment.window" {
        Subsystem "The total takes in everything that has been active since the caster's Activation began: each \
            use of an Immediate effect, and Ongoing ones even once they have ended."
        Ruling "An Ongoing effect counts at the most that it reached, and once for each time it was initiated. The \
            count runs on through other characters' Activations."
    }
    ALLOTMENT_UPKEEP = "allotment.upkeep" {
        Subsystem "The total is taken afresh just before the caster's next Activation. Immediate uses drop out, \
            and so does whatever they end, lower or shift down at that point. They cannot act until the Activation \
            begins."
    }
    ALLOTMENT_OVERDRAWN = "allotment.overdrawn" {
        Subsystem "A caster whose Resolve has dropped under their total keeps their effects until upkeep. There \
            they must make the total fit before the Activation can begin."
    }
    ALLOTMENT_DEFEAT = "allotment.defeat" {
        Subsystem "A Defeated caster's effects last to the end of the Activation in progress, and then all stop."
        Ruling "One who is back on their feet by then keeps them."
    }
    ALLOTMENT_TWELVE = "allotment.twelve" {
        Subsystem "However high their Resolve, a caster can use 12 different effects at most."
        Ruling "They are counted over the same span as Allotments."
    }
    RANGE_CHECK = "range.check" {
        Subsystem "An effect reaches 12\" unless it says otherwise, measured once its points have been spent."
        Ruling "We measure centre to centre in three dimensions, after any move on those points, and exactly at \
            Range is in. A Target further off is missed: the points are lost, and there is no Allotment or Exertion. \
            That is not a refusal, but the table warns first."
    }
    RANGE_AREA = "range.area" {
        Subsystem "An area effect takes in a whole side within Range."
        Ruling "That is decided when it is initiated, and the caster's own side includes the caster. A thrown one \
            is measured from where it lies."
    }
    RANGE_LATECOMER = "range.latecomer" {
        Subsystem "Walking into an Ongoing area effect does nothing at first. It catches a newcomer who is in \
            Range as one of the caster's Activations closes, or who has dealings with the caster's side from inside \
            it."
        Ruling "A Strike or a targeted effect in either direction is an interaction, and so is anything that the \
            Host declares to be one. A Check that an Activation's end calls for is rolled as the next one opens, \
            before anyone acts."
    }
    RANGE_LEASH = "range.leash" {
        Subsystem "An Ongoing Boosting effect stays on a Target who is out of Range. It drops after an Activation \
            that the caster or that Target both begins and ends out of Range."
    }
    RANGE_RECHECK = "range.recheck" {
        Ruling "Any other Ongoing effect lets go of a Target who is out of Range when it is checked again."
    }
    TARGET_AWARE = "target.aware" {
        Subsystem "A caster can Target someone whom they see, sense, or saw earlier, and can tell from others."
        Base "A spirit is sensed within 3\"."
        Ruling "A try at someone seen earlier costs its points even if they turn out to be too far, and the player is \
            not told beforehand. Whoever is hidden is hidden from both sides. Area effects need no awareness."
    }
    ACTION_POINTS = "action.points" {
        Subsystem "Initiating takes 2 Action Points, and each further Target 1. Maintaining and ending are free. \
            Without the points, or outside your Activation with none held, you cannot act."
    }
    ACTION_MOVING = "action.moving" {
        Subsystem "A caster can move while initiating or adding Targets."
        Base "They get 1\" for each of those points."
    }
    REUSE_IMMEDIATE = "reuse.immediate" {
        Subsystem "An Immediate effect can be used again and again, while points and Resolve last."
    }
    REUSE_WAIT = "reuse.wait" {
        Subsystem "When an Ongoing effect is ended on a Target, removed from them or Resisted by them, its caster \
            cannot put any version back on them until the next Cycle. A Self effect, or one without a Target, cannot \
            be used at all until then."
        Ruling "Being countered or dropped for Range is removal, and a miss is not. An area effect counts as \
            having no Target."
    }
    REUSE_ONE_INSTANCE = "reuse.one-instance" {
        Subsystem "A caster has one instance of an Ongoing effect at a time, in one version."
    }
    REUSE_SAME_VERSION = "reuse.same-version" {
        Subsystem "A caster who has used one version of an Ongoing effect cannot initiate another in the same \
            Cycle."
        Ruling "That holds whoever the Target is. Shifting is allowed, and a version kept through upkeep has been \
            used. After a shift, either version can be initiated."
    }
    SHIFT_VERSION = "shift.version" {
        Subsystem "Shifting down is free, and shifting up takes 1 Action Point for each Tier. The effect does not \
            end."
        Ruling "It keeps its Targets and adds no Exertion. What lasts changes at once, while Wear, Restores and Falter \
            wait for the next Cycle. No new Check comes of it, unless it lowers a Variable Allotment."
    }
    TIMING_AT_ONCE = "timing.at-once" {
        Subsystem "An effect begins when its points are spent, and stops as soon as it is ended."
        Ruling "It also ends on losing its last chosen Target."
    }
    TIMING_RECHECK = "timing.recheck" {
        Subsystem "When a caster's first Activation of a Cycle begins, every Target of their Ongoing Resistible \
            and Wearing effects makes a fresh Resist Check and takes the Wear again. Later Activations in the Cycle \
            bring none."
    }
    TIMING_REFIGURE = "timing.refigure" {
        Subsystem "At that same moment, Ongoing Boosting and Self effects are worked out from the present values."
        Ruling "Between times their amounts change only with a shift. An Ongoing Restore or counter works again \
            each Cycle."
    }
    TIMING_RESPONSE = "timing.response" {
        Subsystem "An effect exists before it lands, so others can spend readied points or Inspiration to counter \
            it, or to take the caster or the Target out of Range."
        Ruling "They can do so until its Resist Check is rolled. An effect with no Check waits only while an \
            opponent Stands Ready, and lands at the next command that is not a response. The caster loses the points \
            and counts the Allotment either way. A Target who is freed owes no Check. A block for 2 Cycles covers this \
            one and the next."
    }
    TIMING_SOURCE = "timing.source" {
        Subsystem "A Manifesting effect's source is its caster."
        Base "A Trained Eye on that caster gives 1 Adjustment to resist it."
    }
    AMOUNT_SCALED = "amount.scaled" {
        Subsystem "An amount written `X(Y)` is X, with Y taken off for each uncancelled Pass and added for each \
            uncancelled Fail."
        Ruling "It stops at 0. A lasting amount, such as lost Might or Speed, goes by that Target's Check until the \
            next Cycle's."
    }
    STACK_STRONGEST = "stack.strongest" {
        Subsystem "When one Affecting Ongoing effect is on a Target several times, only the strongest is figured. \
            The rest stay, and the next counts as soon as the strongest goes. Different effects add up."
        Ruling "Strongest means the higher Tier, then the larger amount before any Check, then the earlier. A boost \
            out of Range goes only as `range.leash` says."
    }
    EFFECT_CLASSES = "effect.classes" {
        Base "Each effect is Affecting or Manifesting, Immediate or Ongoing, and Boosting, Resistible, Wearing or \
            Self. It belongs to a Family, and has versions of Tier 1 to 4."
    }
    ROLL_DICE = "roll.dice" {
        Base "A Check is 7d12: 1-3 Fail, 4-8 are Neutral and 9-12 Pass. A 12 is worth a second Pass, but each 1 \
            takes that from one 12. The net is Passes less Fails."
    }
    ROLL_BOON = "roll.boon" {
        Base "Boon adds that many dice and drops as many of the lowest, sparing 1s. Bane drops the highest \
            instead, sparing 12s. A spared face goes only when nothing else is left. Boon and Bane offset each other."
    }
    ROLL_ADJUST = "roll.adjust" {
        Ruling "An Adjustment moves one die to the next of the bands 1, 2-3, 4-8, 9-11 and 12, but never onto a 1 \
            or a 12. Opposed Adjustments cancel, and the rest are used to their holder's best effect. With the house \
            rule `adjust_by_pips`, each moves one pip. The Host can always type the final net."
    }
    ROLL_EPIC = "roll.epic" {
        Base "If two or more natural 12s remain after 1s cancel them, 12s cannot be adjusted, and the same goes \
            for 1s. Three or more decide the Check."
        Ruling "A decided Check has a net of at least +3, or at most -3."
    }
    RESIST_CHECK = "resist.check" {
        Base "The Target rolls. A tenth of the attribute that the effect names is set against a tenth of the \
            Allotment, and the higher side gets Adjustments: 1 for a gap of 1-2, 2 for 3-5, 3 for 6-9, 4 for 10-14, \
            and one more for each 5. A Defeated Target's Passes do not count."
        Ruling "A Compounding Allotment counts at its first Target's size. While a Check is owed, only responses, \
            the Host's own moves and undo are open. With the house rule `adjust_one_for_one`, the gap itself is the \
            number of Adjustments."
    }
    RESIST_FULL = "resist.full" {
        Ruling "A net of +3 or better Resists the effect altogether and frees the Target."
    }
    STATS_WAR = "stats.war" {
        Base "The attributes are Might, Control, Swiftness, Endurance, Resolve and Passion. Force is 3 + Might/14, \
            Guard (2 Might + Control)/40, Precision Control/14 and Stamina 3 + Endurance/10, all rounded down. Speed \
            is 7, and 1 more at each Swiftness of 7, 14, 22, 30, 39, 48, 58, 68, 79, 90, 102, 114, 127, 140, 154, 168, \
            183, 198, 214, 230, 247 and 264, then every 18."
        Ruling "Speed loss leaves at least 1."
    }
    STATS_CURRENT = "stats.current" {
        Base "Wear lowers Endurance, Resolve or Passion, as far as -40. A Restore takes Wear away, up to the \
            Natural value. An Increase lasts as long as its source, and can go past Natural."
        Ruling "Wear lasts from one War to the next, until the Host has a character `recover` or a scene gives \
            `recovery`."
    }
    STATUS_WEAKENED = "status.weakened" {
        Base "A character is Weakened when one of Endurance, Resolve and Passion is down to a third of Natural and \
            another to half, Increases counted. Each attribute then counts as no more than half its Natural value plus \
            Increases. The Host can also impose it."
    }
    STATUS_DEFEATED = "status.defeated" {
        Base "A character is Defeated when Endurance, Resolve or Passion is 0 or less."
        Ruling "Their Activations are skipped."
    }
    CYCLE_SEGMENTS = "cycle.segments" {
        Base "Each Cycle gives a character their Speed in Action Points, dealt in sevens to Segments 1, A, 2, B, \
            3, C and 4. The Segments are played 1, 2, 3, 4, A, B, C."
        Ruling "Points and order are set when the Cycle starts, so someone who joins waits for the next."
    }
    CYCLE_ORDER = "cycle.order" {
        Base "Within a Segment, Activations go by higher Swiftness, then to the holy side, then in the scene's \
            order."
    }
    ACTION_MOVE = "action.move" {
        Base "Moving takes 1 point for each inch or part of one."
    }
    ACTION_READY = "action.ready" {
        Base "Standing Ready keeps your remaining points for any moment before your next upkeep. Carrying Over \
            moves points to your next Activation, which can hold 7. Neither ends the Activation."
    }
    ACTION_INSPIRATION = "action.inspiration" {
        Base "A player character starts a War with 3, 4, 5 or 7 tokens, by Tier, and gains one the first time in \
            each Cycle that a Boosting effect is put or kept on them. A token buys 2 Action Points (once between \
            Activations), 1 Adjustment, 2\" of Range for the Cycle, or the loss of 3 Exertion or 3 Falter."
        Ruling "Bought points lapse when the Activation in progress ends."
    }
    ACTION_STRIKE = "action.strike" {
        Base "A Strike takes 3 points, reaches 3\" and allows 2\" of movement. It is a Check adjusted by Precision \
            against Guard. Each uncancelled Hit deals Force in Wear to Endurance, which a Ministering Spirit reduces \
            by a fifth and by at least 1. Every 2 uncancelled Stops are a Defensive Hit on the striker."
        Ruling "The fifth comes off the Strike's whole Wear, and a Defensive Hit deals the defender's Force."
    }
    ACTION_EXERTION = "action.exertion" {
        Base "Initiating adds 2 Exertion, or 3 from Tier 3. A further Target adds 1 and a Strike 3. Maintaining \
            adds 1 an Activation for up to 4 effects, 2 for up to 7, 3 for up to 9, 4 for up to 11 and 5 for 12, with \
            1 more if any is Tier 3 or 4. The first 3 of each Activation are free, and Rest removes 1 a point. Past \
            Stamina a character is Weary, and the Host applies the penalty."
    }
    FALTER_POINTS = "falter.points" {
        Base "Falter wastes that many of a character's next Action Points, readied ones included. It goes no \
            higher than 7, and each point over deals 3 Wear to Resolve and 3 to Passion. A Ministering Spirit ignores \
            1 of it each time."
    }
}
