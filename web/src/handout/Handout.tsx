/** The sheet for the players. */
export function Handout() {
  return (
    <div class="page">
      <h1>Handout</h1>
    </div>
  );
}
