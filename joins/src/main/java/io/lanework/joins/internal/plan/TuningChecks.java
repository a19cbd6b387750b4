package io.lanework.joins.internal.plan;

import io.lanework.hash.internal.scheme.ArrayFormat;
import io.lanework.hash.internal.scheme.TableFormat;
import io.lanework.joins.JoinAlgorithm;
import io.lanework.joins.JoinTuning.Switch;
import io.lanework.joins.PartitionScheme;
import io.lanework.joins.TableScheme;
import io.lanework.joins.internal.match.RadixPlan;
import io.lanework.joins.internal.spec.JoinSpec;
import io.lanework.joins.internal.spec.TuningValues;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.radix.Scatter;

/** Refuses a tuning that the algorithm cannot honour, or that contradicts itself. */
final class TuningChecks {
    private TuningChecks() {}

    static void check(JoinSpec spec, JoinAlgorithm algorithm, Operation operation) {
        TuningValues tuning = spec.tuning;
        PartitionScheme scheme = tuning.partitioning;
        boolean hasBits = tuning.radixBits != null || tuning.passes != null;
        boolean spills = tuning.spill == Switch.ON;
        boolean radix = algorithm == JoinAlgorithm.RADIX_HASH;
        boolean whole = algorithm == JoinAlgorithm.NO_PARTITION_HASH;
        String partitioning = "sets partitioning to " + scheme;
        refuseIf(hasBits && !radix, "sets radixBits or passes", algorithm + " has neither", "use RADIX_HASH");
        refuseIf(spills && !radix, "asks to spill", algorithm + " cannot", "use RADIX_HASH");
        refuseIf(
                tuning.scatter != Scatter.AUTO && (whole || algorithm == JoinAlgorithm.INEQUALITY),
                "sets scatter to " + tuning.scatter,
                algorithm + (whole ? " moves no rows" : " has no partitions"),
                "use another algorithm");
        refuseIf(
                tuning.table != TableScheme.AUTO && !radix && !whole,
                "sets a table",
                algorithm + " has none",
                "use a hash join");
        refuseIf(
                scheme != PartitionScheme.AUTO && !(scheme == PartitionScheme.NONE ? whole : radix),
                partitioning,
                "the algorithm is " + algorithm,
                "set the algorithm to AUTO");
        refuseIf(
                spills && !operation.spill().isAllowed(),
                "asks to spill",
                "the workspace has no spillDirectory",
                "give it one");
        refuseIf(spills && !Planner.canSpill(scheme), partitioning, "it also asks to spill", "use RADIX");
        refuseIf(
                tuning.scatter == Scatter.PLAIN
                        && (scheme == PartitionScheme.PRIVATE_ONE_SCAN || scheme == PartitionScheme.SHARED_ONE_SCAN),
                "sets scatter to PLAIN",
                scheme + " always combines its writes",
                "use RADIX");
        if (scheme == PartitionScheme.IMPLICIT) {
            refuseIf(spec.partitions.isEmpty(), partitioning, "no partitions are declared", "call Join.partitioned");
            refuseIf(
                    hasBits || tuning.scatter != Scatter.AUTO,
                    "sets radixBits, passes or scatter",
                    "IMPLICIT moves no rows",
                    "use RADIX");
            refuseIf(
                    tuning.table == TableScheme.ARRAY,
                    "asks for an ARRAY table",
                    "declared partitions are no ranges of keys",
                    "use RADIX");
        }
    }

    static void checkBits(int bits, int passes, TableFormat table) {
        refuseIf(
                passes > bits || bits > passes * RadixPlan.MAX_BITS_PER_PASS,
                "shares " + bits + " radixBits among " + passes + " passes",
                "a pass must have from 1 to " + RadixPlan.MAX_BITS_PER_PASS,
                "change one of them");
        if (table instanceof ArrayFormat array) {
            refuseIf(
                    bits > Planner.bitsOf(array),
                    "needs " + bits + " radixBits",
                    "the range of the build keys has " + array.indexBits() + " bits",
                    "use a hashed table");
        }
    }

    static void refuseIf(boolean refused, String wish, String obstacle, String remedy) {
        if (refused) {
            throw new IllegalArgumentException(
                    "the tuning " + wish + ", but " + obstacle + "; leave that out, or " + remedy);
        }
    }
}
