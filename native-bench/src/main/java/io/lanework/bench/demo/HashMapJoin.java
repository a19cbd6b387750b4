package io.lanework.bench.demo;

import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/**
 * The join that a Java programmer writes first.
 *
 * @param orderOfItem the row of each line item's order, or -1
 */
@SuppressWarnings("ArrayRecordComponent")
record HashMapJoin(int[] orderOfItem, long matches, Duration build, Duration match) {
    static HashMapJoin run(long[] items, long[] orders) {
        int[] orderOfItem = noOrders(items.length);
        long start = System.nanoTime();
        Map<Long, Integer> rows = HashMap.newHashMap(orders.length);
        for (int row = 0; row < orders.length; row++) {
            rows.put(orders[row], row);
        }
        long built = System.nanoTime();
        long matches = 0;
        for (int item = 0; item < items.length; item++) {
            Integer order = rows.get(items[item]);
            if (order != null) {
                orderOfItem[item] = order;
                matches++;
            }
        }
        return new HashMapJoin(
                orderOfItem, matches, Duration.ofNanos(built - start), Duration.ofNanos(System.nanoTime() - built));
    }

    static int[] noOrders(int items) {
        int[] orderOfItem = new int[items];
        Arrays.fill(orderOfItem, -1);
        return orderOfItem;
    }

    Duration time() {
        return build.plus(match);
    }
}
