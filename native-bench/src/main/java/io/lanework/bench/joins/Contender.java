package io.lanework.bench.joins;

import io.lanework.joins.Join;
import io.lanework.joins.JoinAlgorithm;
import io.lanework.joins.JoinPreset;
import io.lanework.joins.JoinTuning;
import io.lanework.joins.JoinTuning.Switch;
import io.lanework.joins.Materialization;
import io.lanework.joins.PartitionScheme;
import io.lanework.joins.TableScheme;
import io.lanework.radix.Scatter;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads a way to join from words joined by {@code +}, such as {@code PRL} or {@code RADIX_HASH+CUCKOO+NO_BLOOM}. */
final class Contender {
    private static final Map<String, JoinAlgorithm> ALGORITHMS = new HashMap<>();
    private static final Map<String, UnaryOperator<JoinTuning>> TUNINGS = new HashMap<>();

    static {
        Stream.of(JoinAlgorithm.values()).forEach(each -> ALGORITHMS.put(each.name(), each));
        Stream.of(JoinPreset.values()).forEach(each -> TUNINGS.put(each.name(), _ -> each.tuning()));
        Stream.of(TableScheme.values()).forEach(each -> TUNINGS.put(each.name(), tuning -> tuning.table(each)));
        Stream.of(PartitionScheme.values())
                .forEach(each -> TUNINGS.put(each.name(), tuning -> tuning.partitioning(each)));
        Stream.of(Scatter.values()).forEach(each -> TUNINGS.put(each.name(), tuning -> tuning.scatter(each)));
        Stream.of(Materialization.values())
                .forEach(each -> TUNINGS.put(each.name(), tuning -> tuning.materialization(each)));
        IntStream.rangeClosed(1, 24).forEach(bits -> TUNINGS.put(bits + "_BITS", tuning -> tuning.radixBits(bits)));
        TUNINGS.put("BLOOM", tuning -> tuning.bloomFilter(Switch.ON));
        TUNINGS.put("NO_BLOOM", tuning -> tuning.bloomFilter(Switch.OFF));
    }

    private Contender() {}

    static Join apply(String words, Join join) {
        JoinTuning tuning = JoinTuning.defaults();
        for (String word : words.split("\\+", -1)) {
            JoinAlgorithm algorithm = ALGORITHMS.get(word);
            if (algorithm != null) {
                join = join.algorithm(algorithm);
            } else {
                tuning = Objects.requireNonNull(
                                TUNINGS.get(word), () -> word + " is none of " + ALGORITHMS.keySet() + TUNINGS.keySet())
                        .apply(tuning);
            }
        }
        return join.tuning(tuning);
    }
}
