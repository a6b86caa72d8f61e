/* The player's ship, with the camera that follows it. */
#include "server/city/writer.h"

static const ll__paint CANOPY = {0.1F, 0.3F, 0.45F, 0.5F}, THRUST = {0.1F, 0.7F, 1, 3};
static const ll__paint HULL = {0.62F, 0.66F, 0.74F, 0.12F}, TRIM = {0.9F, 0.22F, 0.03F, 0.35F};

static void add_wing(ll__city *city, const char *side, float x) {
    ll__city_add(city, (ll__part){ll__city_label("%s-wing", side).text, .parent = "ship",
                                  .at = {2.3F * x, -0.1F, 1}, .turn = {0, -24 * x, -6 * x},
                                  .size = {3.8F, 0.18F, 1.8F}, .paint = &HULL});
    ll__city_add(city, (ll__part){ll__city_label("%s-fin", side).text, .parent = "ship",
                                  .at = {4.1F * x, 0.1F, 1.9F}, .turn = {0, 0, -15 * x},
                                  .size = {0.15F, 1.2F, 2}, .paint = &TRIM});
    ll__city_add(city, (ll__part){ll__city_label("%s-engine", side).text, .parent = "ship",
                                  .at = {1.1F * x, 0, 2}, .turn = {90, 0, 0}, .size = {1, 2.8F, 1},
                                  .paint = &TRIM, .mesh = "cylinder"});
    ll__city_add(city, (ll__part){ll__city_label("%s-thrust", side).text, .parent = "ship",
                                  .at = {1.1F * x, 0, 3.4F}, .size = {0.8F, 0.8F, 1.2F},
                                  .paint = &THRUST, .mesh = "sphere"});
}

/* Over the middle avenue, between its decks, and facing the heart of the city. */
void ll__city_ship(ll__city *city) {
    ll_vec3 start = {ll__border_at(city, city->plan->districts / 2), 76,
                     -0.62F * ll__border_at(city, 0)};
    ll__city_add_with(city, (ll__part){"ship", .name = "Ship", .at = start},
                      "'PlayerShip': {'floor': 0, 'radius': 7}");
    ll__city_add_with(city,
                      (ll__part){"camera", .name = "Camera", .parent = "ship", .at = {0, 5, 18},
                                 .turn = {-3, 0, 0}},
                      "'Camera': {'fov': 65, 'near': 2, 'far': 4000}, 'Viewer': {}");
    ll__city_add(city, (ll__part){"hull", .parent = "ship", .size = {2.2F, 1.2F, 7.5F},
                                  .paint = &HULL, .mesh = "sphere"});
    ll__city_add(city, (ll__part){"canopy", .parent = "ship", .at = {0, 0.5F, -0.6F},
                                  .size = {1.2F, 0.9F, 2.8F}, .paint = &CANOPY, .mesh = "sphere"});
    add_wing(city, "left", -1);
    add_wing(city, "right", 1);
}
