package io.lanework.kernels;

import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.StringJoiner;

/** The states of some kernels at one moment. It is immutable, so it does not follow later changes. */
public final class SimdStatus {
    private final List<KernelStatus> kernels;

    SimdStatus(List<KernelStatus> kernels) {
        this.kernels = List.copyOf(kernels);
    }

    /** {@return all these kernels} */
    public List<KernelStatus> kernels() {
        return kernels;
    }

    /** {@return those of the kernels that are in {@code state}} */
    public List<KernelStatus> kernels(KernelState state) {
        Objects.requireNonNull(state, "state");
        return kernels.stream().filter(kernel -> kernel.state() == state).toList();
    }

    /** {@return a count of the kernels in each state, such as "70 of 74 kernels run vectors, 4 cold"} */
    @Override
    public String toString() {
        StringJoiner counts = new StringJoiner(", ");
        counts.add(kernels(KernelState.VECTOR).size() + " of " + kernels.size() + " kernels run vectors");
        for (KernelState state : KernelState.values()) {
            int count = kernels(state).size();
            if (state != KernelState.VECTOR && count > 0) {
                counts.add(count + " " + state.name().toLowerCase(Locale.ROOT).replace('_', ' '));
            }
        }
        return counts.toString();
    }
}
