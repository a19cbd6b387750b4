package io.lanework.joins.internal.driver;

import io.lanework.joins.JoinSide;
import io.lanework.joins.internal.flow.MatchFlags;
import io.lanework.joins.internal.kind.DeferredRows;
import io.lanework.joins.internal.kind.KindStage;
import io.lanework.joins.internal.spec.JoinSpec;
import io.lanework.kernels.internal.exec.Operation;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The build rows of a join, and what probes share about them: which have had a partner, and which have nulls. */
public final class BuildSide {

    public final JoinSide side;

    /** Has no rows if the kind does not ask which build rows had a partner. */
    public final MatchFlags flags;

    /** The rows that only a null kept from a partner. They wait here while a later batch may still bring one. */
    final MatchFlags undecided;

    private final JoinSpec spec;
    private final Operation operation;

    private @Nullable List<NullPattern> nullPatterns;
    private int batchesUnderWay;
    private boolean probingEnded;

    /** @param probedInBatches whether there is more than one {@link ProbeSide} */
    public BuildSide(JoinSpec spec, JoinSide side, boolean probedInBatches, boolean emitsAtOnce, Operation operation) {
        this.spec = spec;
        this.side = side;
        this.operation = operation;
        flags = KindStage.flags(spec, side, emitsAtOnce, operation);
        boolean waits = probedInBatches && NullPass.appliesTo(spec.kind);
        undecided = waits ? MatchFlags.allocate(side, flags.rows(), operation) : flags;
    }

    /** The build rows by their nulls, grouped when first asked for. */
    public synchronized List<NullPattern> nullPatterns() {
        if (nullPatterns == null) {
            nullPatterns = NullPattern.of(spec, side, operation);
        }
        return nullPatterns;
    }

    public synchronized void beginBatch() {
        if (probingEnded) {
            throw new IllegalStateException(
                    "the unmatched build rows have been asked for, so no batch can follow; probe all batches first");
        }
        batchesUnderWay++;
    }

    public synchronized void endBatch() {
        batchesUnderWay--;
    }

    /** Returns the build rows that had to wait for the last probe row, if the kind has any. The lock makes all flags visible. */
    public synchronized @Nullable DeferredRows endProbing() {
        if (flags.rows() > 0 && !probingEnded) {
            if (batchesUnderWay > 0) {
                throw new IllegalStateException(
                        "another probe is in the middle of a batch; read that to its end, or close that probe, first");
            }
            for (int row = 0; !undecided.equals(flags) && row < flags.rows(); row++) {
                if (undecided.isSettled(row)) {
                    flags.settle(row, MatchFlags.UNKNOWN);
                }
            }
            probingEnded = true;
        }
        return DeferredRows.of(spec, flags);
    }
}
