package dev.pressrun.operator.inventory;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pressrun.catalog.store.CatalogLocation;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CatalogCredentialsTest {
    private static final List<String> ALLOWED = List.of("s3://stats/public/", " s3://open");

    @ParameterizedTest
    @ValueSource(strings = {"s3://stats/public", "s3://stats/public/census/", "s3://open/any"})
    void ownIdentityServesTheListedCatalogs(String url) {
        assertThatCode(() -> CatalogCredentials.requireOwnIdentityAllowed(CatalogLocation.of(url), ALLOWED))
                .doesNotThrowAnyException();
    }

    @ParameterizedTest
    @ValueSource(strings = {"s3://stats", "s3://stats/public-not", "s3://opening"})
    void ownIdentityServesNoOther(String url) {
        assertThatThrownBy(() -> CatalogCredentials.requireOwnIdentityAllowed(CatalogLocation.of(url), ALLOWED))
                .hasMessageContaining("ownIdentityCatalogs");
    }

    @Test
    void ownIdentityIsNeverSentToAProductsEndpoint() {
        var location = new CatalogLocation("s3://open", "http://127.0.0.1:9000", null, null);

        assertThatThrownBy(() -> CatalogCredentials.requireOwnIdentityAllowed(location, ALLOWED))
                .hasMessageContaining("catalog.endpoint");
    }
}
