package dev.numerator.sample.sale;

import jakarta.validation.Valid;
import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.Size;
import java.util.List;
import org.springframework.context.annotation.Profile;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

@RestController
@Profile("full")
class SaleController {

    private final ItemRepository items;
    private final SaleRepository sales;
    private final Listings listings;
    private final Shelf shelf;

    SaleController(ItemRepository items, SaleRepository sales, Listings listings, Shelf shelf) {
        this.items = items;
        this.sales = sales;
        this.listings = listings;
        this.shelf = shelf;
    }

    @PostMapping("/api/admin/items")
    @ResponseStatus(HttpStatus.CREATED)
    Item.View addItem(@Valid @RequestBody NewItem item) {
        return items.save(Item.of(item.name(), item.stock())).view();
    }

    @GetMapping("/api/admin/items")
    List<Item.View> latestItems() {
        return items.findTop100ByOrderByIdDesc().stream().map(Item::view).toList();
    }

    @PostMapping("/api/admin/sales")
    @ResponseStatus(HttpStatus.CREATED)
    SaleView list(@Valid @RequestBody Listing listing) {
        return one(listings.list(listing).id());
    }

    @GetMapping("/api/sales")
    List<SaleView> latest() {
        return sales.findTop50ByOrderByEndsAtDesc().stream()
                .map(sale -> shelf.view(sale.id(), () -> sale))
                .toList();
    }

    /** The route to poll: while Redis has the sale, it runs no SQL. */
    @GetMapping("/api/sales/{id}")
    SaleView one(@PathVariable long id) {
        return shelf.view(
                id,
                () -> sales.findById(id)
                        .orElseThrow(
                                () -> new ResponseStatusException(HttpStatus.NOT_FOUND, "There is no such sale.")));
    }

    record NewItem(
            @NotBlank @Size(max = Item.LONGEST_NAME) String name,
            @NotNull @Min(1) @Max(Listing.MOST_UNITS) Integer stock) {}
}
