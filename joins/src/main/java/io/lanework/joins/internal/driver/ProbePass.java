package io.lanework.joins.internal.driver;

import io.lanework.joins.JoinSide;
import io.lanework.joins.internal.keys.NormalizedKey;
import io.lanework.joins.internal.kind.KindStage;
import io.lanework.joins.internal.plan.ConditionPlan;
import io.lanework.joins.internal.spec.JoinSpec;
import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.key.TupleSource;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One pass of probe rows over build rows: what they are matched on and filtered by, and what becomes of the pairs.
 *
 * @param nullStep the rows that take part, unless that is all which have a key
 */
public record ProbePass(JoinSpec spec, ConditionPlan conditions, KindStage kind, NullPass.@Nullable Step nullStep) {
    /** The normalized keys of a side's rows in this pass. */
    public TupleSource keys(JoinSide side, Operation operation) {
        NormalizedKey key = conditions.normalizedKey();
        return nullStep == null
                ? key.source(side, spec)
                : nullStep.rows(side, operation).keys(key, side, spec, operation);
    }

    /** The bitmaps in all of which the rows of those keys are set. */
    public List<Bitmap> takingPart(JoinSide side, Operation operation) {
        return nullStep == null
                ? spec.takingPart(side)
                : List.of(nullStep.rows(side, operation).toBitmap(operation));
    }

    /** Equal for the passes, of any batches, that give the same {@link #keys} for a side. */
    public Object identityOf(JoinSide side) {
        return nullStep == null
                ? List.of()
                : List.of(nullStep.equalKeys(), nullStep.decidedKeys(), nullStep.patterns(side));
    }
}
