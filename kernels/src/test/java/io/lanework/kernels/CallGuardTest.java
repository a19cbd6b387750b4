package io.lanework.kernels;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lanework.kernels.internal.exec.CallGuard;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class CallGuardTest {
    @Test
    void discardsWhatACallMadeWhileTheOwnerWasClosed() {
        List<String> freed = new ArrayList<>();
        CallGuard guard = new CallGuard("the owner", "take turns", () -> freed.add("owner"));
        assertThat(guard.make(() -> "kept", freed::add)).isEqualTo("kept");
        assertThatThrownBy(() -> guard.make(
                        () -> {
                            guard.close();
                            return "result";
                        },
                        freed::add))
                .hasMessageStartingWith("the owner is closed");
        assertThat(freed).containsExactly("owner", "result");
    }
}
