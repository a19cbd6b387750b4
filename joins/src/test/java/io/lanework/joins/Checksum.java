package io.lanework.joins;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;

/** The size of an inner join too large to compare row by row, and a sum that tells if rows were lost or mixed up. */
record Checksum(long rows, long sum) {
    /** Works it out key by key, from a {@link HashMap}. */
    static Checksum of(long[] left, long[] right) {
        Map<Long, long[]> byKey = new HashMap<>();
        for (int row = 0; row < right.length; row++) {
            long[] group = byKey.computeIfAbsent(right[row], _ -> new long[2]);
            group[0]++;
            group[1] += weight(~row);
        }
        long rows = 0;
        long sum = 0;
        for (int row = 0; row < left.length; row++) {
            long[] group = byKey.getOrDefault(left[row], new long[2]);
            rows += group[0];
            sum += weight(row) * group[1];
        }
        return new Checksum(rows, sum);
    }

    /** Runs a join and checks it against this. */
    JoinStatistics verify(Join join) {
        LongAdder total = new LongAdder();
        JoinStatistics statistics = join.forEachBatch(batch -> {
            long some = 0;
            for (int i = 0; i < batch.size(); i++) {
                some += weight(batch.leftRow(i)) * weight(~batch.rightRow(i));
            }
            total.add(some);
        });
        assertThat(new Checksum(statistics.rows(), total.sum()))
                .as(join::explain)
                .isEqualTo(this);
        return statistics;
    }

    static long weight(long row) {
        long mixed = row * 0x9E3779B97F4A7C15L;
        return mixed ^ (mixed >>> 29);
    }
}
