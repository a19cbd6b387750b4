package io.lanework.arrow.internal.key;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.arrow.vector.types.pojo.Field;

/**
 * Finds the one order that agrees with all the ordered dictionaries that a column has had in a stream. Each says which values
 * precede which, so this is a topological sort. If all of them ascend, it is the order of the values.
 */
public final class OrderMerge {
    private static final class Entry {
        final String encoded;
        final Set<Entry> successors = new HashSet<>();
        int predecessors;

        Entry(String encoded) {
            this.encoded = encoded;
        }
    }

    private final Map<String, Entry> entries = new HashMap<>();
    private boolean allAscend = true;

    public void add(DictionaryOrder order) {
        allAscend &= order.ascends;
        Entry previous = null;
        for (String encoded : order.encodedEntries()) {
            Entry entry = entries.computeIfAbsent(encoded, Entry::new);
            if (previous != null && previous.successors.add(entry)) {
                entry.predecessors++;
            }
            previous = entry;
        }
    }

    /** The field of the decoded column. This ends the merge. */
    public Field describe(Field field) {
        return OrderMetadata.with(field, allAscend ? null : sort());
    }

    /** The order is open if two values could come next, and contradictory if none can. */
    private String sort() {
        List<String> sorted = new ArrayList<>();
        List<Entry> next = entries.values().stream()
                .filter(entry -> entry.predecessors == 0)
                .toList();
        while (next.size() == 1) {
            Entry least = next.getFirst();
            sorted.add(least.encoded);
            least.successors.forEach(entry -> entry.predecessors--);
            next = least.successors.stream()
                    .filter(entry -> entry.predecessors == 0)
                    .toList();
        }
        return sorted.size() == entries.size() ? OrderMetadata.join(sorted) : OrderMetadata.UNKNOWN;
    }
}
