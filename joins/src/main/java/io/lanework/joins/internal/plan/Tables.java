package io.lanework.joins.internal.plan;

import io.lanework.hash.internal.scheme.DenseArray;
import io.lanework.hash.internal.scheme.Hashing;
import io.lanework.hash.internal.scheme.Scheme;
import io.lanework.joins.TableScheme;
import io.lanework.radix.internal.Source;
import java.util.Objects;

/** The choice of a table scheme. */
public final class Tables {
    private static final int MOST_SLOTS_A_ROW = 32;
    private static final int SPARE_SLOTS = 4096;

    private Tables() {}

    public static Scheme choose(TableScheme wanted, Source build, Traits traits) {
        int width = build.keyWidth();
        return switch (wanted) {
            case AUTO -> {
                Scheme linear = Hashing.LINEAR.of(width);
                yield Objects.requireNonNullElse(
                        traits.array(linear.bytesFor(traits.distinct()) / Integer.BYTES), linear);
            }
            case ARRAY -> array(traits, (long) MOST_SLOTS_A_ROW * build.rows() + SPARE_SLOTS);
            case LINEAR, CHAINED, ROBIN_HOOD, HOPSCOTCH, CUCKOO, CONCISE ->
                Hashing.valueOf(wanted.name()).of(width);
        };
    }

    private static Scheme array(Traits traits, long mostSlots) {
        DenseArray array = traits.array(mostSlots);
        if (array == null) {
            throw new IllegalArgumentException(
                    "the tuning asks for an ARRAY table, but the build keys are sparse: they span more than "
                            + mostSlots + " values, or are matched by their hash; use another table");
        }
        return array;
    }
}
