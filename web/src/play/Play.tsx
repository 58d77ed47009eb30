/** A fight under the rules in use. */
export function Play() {
  return (
    <div class="page">
      <h1>Play</h1>
    </div>
  );
}
