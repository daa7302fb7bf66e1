package dev.pressrun.agent.sidecar;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.pressrun.catalog.assignment.Report;
import dev.pressrun.catalog.assignment.Report.Phase;
import dev.pressrun.producer.SealedEdition;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ReloadTest extends AgentFixture {
    private final List<List<String>> seen = new CopyOnWriteArrayList<>();
    private volatile int status = 204;
    private volatile boolean hang;
    private HttpServer server;
    private SealedEdition first;
    private SealedEdition second;

    @BeforeEach
    void startServer() throws IOException {
        listen(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        first = shop.release("census", 1);
        second = shop.release("census", 2);
    }

    private void listen(InetSocketAddress address) throws IOException {
        server = HttpServer.create(address, 0);
        server.createContext("/reload", exchange -> {
            boolean answer = !hang;
            seen.add(pod.serving());
            if (answer) {
                exchange.sendResponseHeaders(exchange.getRequestMethod().equals("POST") ? status : 405, -1);
                exchange.close();
            }
        });
        server.start();
    }

    @AfterEach
    void stopServer() {
        server.stop(0);
    }

    private Plan serve(SealedEdition edition) {
        return shop.serve(edition).reload(server.getAddress().getPort()).drain(0);
    }

    @Test
    void serverHearsOfEverySwitchButTheFirst() throws Exception {
        pod.assign(serve(first)).settle();
        pod.assign(serve(first).stage(second)).until(second, Phase.VERIFIED);

        Report report = pod.assign(serve(second)).settle();

        assertThat(report.reloadFailure()).isNull();
        assertThat(seen).containsExactly(List.of(second.id()));
    }

    @Test
    void failedReloadKeepsTheOldEditionAndIsNotBlamedOnTheNextAssignment() throws Exception {
        pod.assign(serve(first)).settle();
        status = 500;
        assertThat(pod.assign(serve(second)).settle().reloadFailure()).contains("POST /reload", "HTTP 500");
        status = 200;
        SealedEdition third = shop.release("census", 3);
        shop.proxy.outage();
        assertThat(pod.assign(serve(third)).until(_ -> true).reloadFailure()).isNull();

        Report back = pod.assign(serve(first)).settle();

        assertThat(back.reloadFailure()).isNull();
        assertThat(seen.getLast()).containsExactly(first.id());
    }

    @Test
    void takeDownLeavesThePodUnreadyUntilARepeatedCallSucceeds() throws Exception {
        pod.assign(serve(first)).settle();
        status = 500;

        pod.follow(Policies.blocking(first, 0));

        Report report = pod.until(now -> now.reloadFailure() != null);
        assertThat(report.ready()).isFalse();
        assertThat(report.mayServeForbidden()).containsExactly(Policies.product(first));
        assertThat(pod.serving()).isEmpty();
        status = 200;
        assertThat(pod.until(Report::ready).mayServeForbidden()).isEmpty();
    }

    @Test
    void replacedEditionStartsAClockOnlyIfTheServerWasNotReloaded() throws Exception {
        pod.assign(serve(first).drain(3600)).settle();
        pod.assign(serve(second).drain(3600)).settle();
        status = 500;
        SealedEdition third = shop.release("census", 3);
        pod.assign(serve(third)).settle();

        assertThat(pod.follow(Policies.blocking(first, 0))
                        .assign(serve(third).drain(1))
                        .settle()
                        .mayServeForbidden())
                .isEmpty();

        pod.follow(Policies.blocking(second, 0)).until(report -> !report.ready());
    }

    @Test
    void reloadThatHangsTimesOutAndThePodStaysReady() throws Exception {
        pod.timing = pod.timing.withReload(Duration.ofMillis(300));
        pod.assign(serve(first)).settle();
        hang = true;

        Report report = pod.assign(serve(second)).settle();

        assertThat(report.reloadFailure()).contains("within");
        assertThat(report.ready()).isTrue();
    }

    @Test
    void serverThatIsSlowToListenIsReportedAndThenCalledAllTheSame() throws Exception {
        pod.timing = pod.timing.withReload(Duration.ofSeconds(2));
        pod.assign(serve(first)).settle();
        Plan next = serve(second);
        InetSocketAddress address = server.getAddress();
        server.stop(0);

        Report unheard = pod.assign(next).until(report -> report.reloadFailure() != null);

        assertThat(unheard.reloadFailure()).contains("nothing listening");
        assertThat(unheard.settled()).isFalse();
        listen(address);
        pod.settle();
        Pod.eventually().until(() -> seen.size() == 1);
    }

    @Test
    void callThatARestartCutShortIsMadeAgain() throws Exception {
        pod.assign(serve(first)).settle();
        hang = true;
        pod.assign(serve(second));
        Pod.eventually().until(() -> seen.size() == 1);
        assertThat(pod.report().settled()).isFalse();
        assertThat(pod.directory(first)).exists();
        hang = false;

        pod.restart();

        assertThat(pod.settle().reloadFailure()).isNull();
        assertThat(seen).hasSize(2);
    }
}
