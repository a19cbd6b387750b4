package io.lanework.joins.internal.driver;

import io.lanework.joins.JoinSide;
import io.lanework.joins.internal.flow.MatchFlags;
import io.lanework.joins.internal.keys.NormalizedKey;
import io.lanework.joins.internal.kind.DeferredRows;
import io.lanework.joins.internal.kind.KindStage;
import io.lanework.joins.internal.plan.ConditionPlan;
import io.lanework.joins.internal.spec.Condition;
import io.lanework.joins.internal.spec.JoinSpec;
import io.lanework.kernels.internal.exec.Operation;
import java.util.List;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * One input of probe rows: a whole side, or one batch of it. The rows make a pass that finds their partners, then those that a
 * null-aware kind needs, and last the kind emits the rows that had to wait.
 */
public final class ProbeSide {
    private final JoinSpec spec;
    private final BuildSide build;
    final MatchFlags flags;
    private final ToDoubleFunction<Condition> selectivity;
    private final Operation operation;
    private @Nullable NullPass nullPass;

    /** @param spec a join of these probe rows with all build rows */
    public ProbeSide(
            JoinSpec spec,
            BuildSide build,
            boolean emitsAtOnce,
            ToDoubleFunction<Condition> selectivity,
            Operation operation) {
        this.spec = spec;
        this.build = build;
        this.selectivity = selectivity;
        this.operation = operation;

        flags = KindStage.flags(spec, build.side.other(), emitsAtOnce, operation);
    }

    public ProbePass firstPass(ConditionPlan conditions) {
        return new ProbePass(spec, conditions, KindStage.of(spec.kind, List.of(flags, build.flags)), null);
    }

    /** Returns the next pass for rows with nulls, or null after the last. It leaves out the rows that are settled by now. */
    public @Nullable ProbePass nextNullPass() {
        if (!NullPass.isNeeded(spec)) {
            return null;
        }
        MatchFlags left = build.side == JoinSide.LEFT ? build.undecided : flags;
        if (nullPass == null) {
            nullPass = new NullPass(
                    spec, left, build.side, build.nullPatterns(), NullPattern.of(spec, flags.side(), operation));
        }
        NullPass.Step step = nullPass.next();
        if (step == null) {
            return null;
        }

        ConditionPlan conditions = ConditionPlan.around(
                NormalizedKey.hashOf(step.equal()), step.compared(), spec, selectivity, "a null pass");
        return new ProbePass(spec, conditions, KindStage.oneSided(left, MatchFlags.UNKNOWN), step);
    }

    /** The probe rows that had to wait for all passes, if the kind has any. */
    public @Nullable DeferredRows deferredRows() {
        return DeferredRows.of(spec, flags);
    }

    /** Forgets the matches of the first {@code rows} rows, whose place those of another batch have taken. */
    public void reset(int rows) {
        flags.states().asSlice(0, Math.min(rows, flags.rows())).fill(MatchFlags.NONE);
    }
}
